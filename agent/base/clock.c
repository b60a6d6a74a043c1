#include "base/clock.h"

#include "base/os.h"

#include <string.h>

/* The rate is measured over about as long as it is then used for, so an interpolated time is
 * about as good as the readings that it rests on. */
static const uint64_t reach_ns = MILLISECOND, max_span_ns = 100 * SECOND;

/* A reading that took longer was interrupted. */
static const uint64_t max_reading_ns = 500;

static clock_reader *read_by_vdso;
static bool may_interpolate, avoids_counter;

void clock_start(clock_reader *reader)
{
    read_by_vdso = reader;
}

bool clock_counter_is_reliable(void)
{
    char source[32];
    os_read_file("/sys/devices/system/clocksource/clocksource0/current_clocksource", source,
                 sizeof source);
    return strcmp(source, ARCH_CLOCK_SOURCE "\n") == 0;
}

void clock_allow_interpolation(void)
{
    may_interpolate = true;
}

void clock_avoid_counter(void)
{
    STORE(avoids_counter, true);
}

uint64_t clock_now(void)
{
    if (UNLIKELY(!read_by_vdso || LOAD(avoids_counter)))
        return os_clock(CLOCK_MONOTONIC);
    struct timespec now;
    read_by_vdso(CLOCK_MONOTONIC, &now);
    return os_nanoseconds(now);
}

uint64_t fast_clock_synchronise(struct fast_clock *clock)
{
    clock->reach = 0;
    if (!may_interpolate || LOAD(avoids_counter))
        return clock_now();
    uint64_t before = arch_read_counter(), now_ns = clock_now(), after = arch_read_counter();
    uint64_t span_ns = now_ns - clock->ns, span_ticks = after - clock->ticks;
    /* The counter runs ahead of this clock, or back, across a suspend. */
    uint64_t scale =
        span_ns < max_span_ns && span_ticks ? (span_ns << CLOCK_SCALE_BITS) / span_ticks : 0;
    bool is_clean = (after - before) * scale >> CLOCK_SCALE_BITS < max_reading_ns;
    if (scale && (span_ns < reach_ns * 7 / 8 || !is_clean))
        return now_ns;

    /* A rate is used once it has been found twice, to within a thousandth. */
    bool is_confirmed = scale && max(scale, clock->scale) - min(scale, clock->scale) < scale / 1000;
    *clock =
        (struct fast_clock){after, now_ns, (uint32_t)scale,
                            is_confirmed ? (uint32_t)((reach_ns << CLOCK_SCALE_BITS) / scale) : 0};
    return now_ns;
}

uint64_t clock_tick_ns(void)
{
    static uint64_t tick_ns;
    if (!LOAD(tick_ns)) {
        struct timespec resolution = {0};
        OS_CALL(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &resolution);
        STORE(tick_ns, os_nanoseconds(resolution) ?: 4 * MILLISECOND);
    }
    return LOAD(tick_ns);
}
