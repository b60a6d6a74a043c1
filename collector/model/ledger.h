/* Closes each thread's account: puts every instant of its life in one state.
 *
 * Timed calls are exact, and come first. The CPU clock is exact too, but includes time in those
 * calls and in the allocator, so samples divide it. What is left goes to the run queue up to the
 * kernel's figure, then to where the watcher saw the thread blocked, then to the allocator up to
 * what its slow calls can explain, then to `other`. */
#pragma once

#include "model/run.h"

/* Seconds a sample. It is also that of samples in the kernel, however often user mode is sampled.
 */
#define LEDGER_USUAL_PERIOD 0.004

/* As achieved, or else the usual. */
static inline double run_sample_period(const struct run *run)
{
    return run->sample_period > 0 ? run->sample_period : LEDGER_USUAL_PERIOD;
}

/* What was measured of one thread. */
struct thread_reading {
    struct thread *thread; /* with its `lifetime` and `on_cpu` */
    GPtrArray *sites;      /* its own, as recorded: the samples' weights are in `on_cpu` */
    GPtrArray *blocked;    /* and those that the watcher found */
    const char *labels;
    double runqueue; /* includes the delay of wake-ups that timed calls already hold */
    double turns;    /* on a CPU */
    double slow_allocator;
    double at_barriers; /* libgomp's: running tasks, spinning or asleep */
    bool wakes_with_tick;
    double allocations, frees, allocated_bytes; /* exact */
};

struct thread_reading *thread_reading_create(struct thread *thread);
void thread_reading_destroy(void *reading);
double thread_reading_timed(const struct thread_reading *reading);

/* Puts a site of a closed ledger in another state. */
void ledger_move_site(struct site *site, enum state state);

/* The same for a wait that turns out to be for a lock. */
void ledger_make_lock_wait(struct site *site, const struct lock *lock);

/* Fills in the ledgers and `sample_period`, scales sampled sites and their events to agree with
 * the ledgers, and adds sites for the time that has no call path. */
void ledger_close(struct run *run, GPtrArray *readings, GPtrArray *warnings);
