/* What each pool asked of each resource in each phase of a run, kept apart by the targets that
 * would change it. */
#pragma once

#include "bottleneck/usage.h"
#include "predict/targets.h"

enum {
    MAX_QUEUES = 12 /* the busiest locks; waits for the rest grow and shrink with the work */
};

/* Thread-seconds of one pool. */
struct demand {
    double seconds[ACTIVITY_COUNT];
    double cpu, allocator;
    double for_threads, for_outside; /* its waits other than for locks, timers and CPUs */
    double wake_ups;                 /* the calls behind `for_threads` */
    struct {
        double held, waited, waits;
        double preempted; /* the part of `held` in which the holder had no CPU */
    } locks[MAX_QUEUES];
};

struct phase {
    double start, end;
    double *width, *alive; /* by pool index, as in struct pool */
    GPtrArray *parts;
};

struct demands {
    const struct usage *usage;
    unsigned pool_count, lock_count;
    const struct lock_use *locks[MAX_QUEUES];
    GPtrArray *phases;
};

void demands_init(struct demands *demands, const struct usage *usage,
                  const struct targets *targets);
void demands_deinit(struct demands *demands);

/* A new array by pool index: the demands of a phase if each target's time were cut by its share
 * in `cuts`, or as recorded if that is NULL. */
struct demand *demands_in_phase(const struct demands *demands, const struct phase *phase,
                                const double *cuts);

void demand_add(struct demand *sum, const struct demand *demand, double factor);
