/* The states of a run's threads over time, in slices of equal length. */
#pragma once

#include "aggregate/latency.h"

struct lane {
    const struct thread *thread;

    /* For each slice, the share of it spent in each state. The shares add up to one at most: the
     * rest has no moment of its own, as with the run queue, or lies outside the thread's life. */
    double (*shares)[STATE_COUNT];

    /* For each slice, the longest call there that shows its op to have been slow, or NULL. */
    const struct event **slow_calls;
};

struct timeline {
    double from; /* after 0 if the run's oldest events were overwritten */
    double slice_seconds;
    unsigned slices;
    GPtrArray *lanes; /* struct lane, the busiest threads first */
};

typedef struct timeline Timeline;

/* NULL if the run has no events. `run` must outlive it. */
struct timeline *timeline_create(const struct run *run, unsigned most_slices, unsigned most_lanes);

/* Fills in `slow_calls`. When an op began and ended is not recorded, so it is known to have been
 * slow only where a single call in it outlasted the p99 in `latencies`. */
void timeline_mark_slow_ops(struct timeline *timeline, const struct run *run,
                            const GPtrArray *latencies);

void timeline_destroy(struct timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_destroy)
