/* CLOCK_MONOTONIC, in nanoseconds.
 *
 * The vdso takes three times as long as the processor's counter that it reads. So a thread that
 * needs the time often asks the vdso once a millisecond, and interpolates with the counter. */
#pragma once

#include "arch/arch.h"
#include "base/basics.h"

#include <time.h>

typedef int clock_reader(clockid_t clock, struct timespec *time);

/* Gives libc's own clock_gettime, which goes through the vdso. */
void clock_start(clock_reader *reader);

/* Whether the kernel itself trusts the counter. Reads a file. */
bool clock_counter_is_reliable(void);
void clock_allow_interpolation(void);

/* From now on every reading is a system call, except by a fast_clock that is not yet reset. */
void clock_avoid_counter(void);

uint64_t clock_now(void);

/* The period of the kernel's tick. */
uint64_t clock_tick_ns(void);

enum {
    CLOCK_SCALE_BITS = 24
};

/* One thread's, and not re-entrant. Zeros reset it. */
struct fast_clock {
    uint64_t ticks, ns; /* a reading of the counter and of the vdso together */
    uint32_t scale;     /* nanoseconds to a tick, in fixed point */
    uint32_t reach;     /* how many ticks past the reading it may interpolate */
};

uint64_t fast_clock_synchronise(struct fast_clock *clock);

/* Returns false if the clock needs synchronising. */
ALWAYS_INLINE bool fast_clock_interpolate(const struct fast_clock *clock, uint64_t *now_ns)
{
    if (UNLIKELY(!clock->reach))
        return false;
    uint64_t ticks = arch_read_counter() - clock->ticks;
    *now_ns = clock->ns + (ticks * clock->scale >> CLOCK_SCALE_BITS);
    return LIKELY(ticks < clock->reach);
}

/* Errors do not add up, but a reading may be a little earlier than the one before. */
ALWAYS_INLINE uint64_t fast_clock_now(struct fast_clock *clock)
{
    uint64_t now_ns;
    return fast_clock_interpolate(clock, &now_ns) ? now_ns : fast_clock_synchronise(clock);
}
