/* Slows one thread, for `predict --verify`. If all else takes twice as long as it did, a function
 * that does not is in effect twice as fast.
 *
 * Computing is lengthened by spinning, so that it needs a CPU for longer, and storage by sleeping.
 * A thread pays what it owes before each wrapped call, where others could notice, and at each tick.
 * Nothing here runs unless `dilation` is set. The caller must have entered the agent. */
#pragma once

#include "dilate/targets.h"
#include "libc/calls.h"
#include "record/thread.h"

enum {
    DILATOR_CACHE_BITS = 6
};

struct segment_start {
    uint64_t call_hash;
    struct dilation_segment *segment;
    float left; /* of the stack at that call */
};

/* Time that one kind overshoots is not taken off the other. A late wake-up has mostly waited for a
 * CPU, behind a thread that is slowed already, and that makes no disk faster. */
enum wait_kind {
    WAIT_FOR_TIMER_OR_STORAGE,
    WAIT_FOR_WAKE_UP,
    WAIT_KINDS
};

struct dilator {
    uint64_t mark_ns; /* running time is counted up to this moment */
    uint64_t ran_ns;  /* the thread's CPU clock then, or an estimate of it */
    int64_t to_spin_ns, to_sleep_ns[WAIT_KINDS]; /* negative if it overshot */
    long sleeps;                                 /* the kernel's count, as last read */
    struct dilation_computing computing;         /* not yet in the launch's total */

    struct position position;
    unsigned ticks;    /* in this segment */
    float latest_left; /* at the latest of them */
    bool has_just_paid_tick;

    unsigned call_targets; /* that the call in progress is itself */
    bool is_spinning;      /* for another thread, which is slowed already */
    bool is_in_storage;    /* whose running is corrected with its sleep, not with the computing */
    struct segment_start cache[1 << DILATOR_CACHE_BITS];
};

struct dilator_clocks {
    uint64_t mark_ns, ran_ns, progress_ns;
    uint64_t runqueue_ns; /* or 0 if it was not read */
};

/* `index` should be the same thread's in every launch. */
void dilator_begin_thread(struct dilator *dilator, struct thread *thread, unsigned index);

/* Spins for what the thread owes, and returns for how long. */
uint64_t dilator_pay(struct dilator *dilator, struct thread *thread);

/* Calls with the same `call_hash` are taken to have the same path. */
void dilator_begin_segment(struct dilator *dilator, struct thread *thread, enum call call,
                           uint64_t call_hash);

/* For a sample whose stack has been walked. */
void dilator_tick(struct dilator *dilator, struct thread *thread);

/* Pays first. Until it is called again, the thread's running is not lengthened. */
void dilator_set_spinning(struct dilator *dilator, struct thread *thread, bool is_spinning);

/* How many times as long a wait at the calling thread's present stack is to be. */
float dilator_wait_factor(struct dilator *dilator, struct thread *thread);

/* For the start of a call that may sleep for storage. */
struct dilator_clocks dilator_begin_storage(struct dilator *dilator, struct thread *thread);

/* Returns how long it slept, less the wait for a CPU behind threads that are slowed already. */
uint64_t dilator_end_storage(struct dilator *dilator, struct thread *thread,
                             struct dilator_clocks start);

/* Sleeps on, after a wait of `ns` that stands for one of `plain_ns`. */
void dilator_lengthen_wait(struct dilator *dilator, struct thread *thread, enum wait_kind kind,
                           uint64_t ns, uint64_t plain_ns);
