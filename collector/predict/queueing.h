/* How long one phase would take with other demands.
 *
 * Three blends (blend.h) build on one another, each fitted to the recording: a pool's own time
 * with the CPUs' gives its time with the run queue; that with each lock's gives its active time;
 * and all pools' active times give the phase. No phase is shorter than its busiest resource. */
#pragma once

#include "predict/demand.h"

struct assumptions {
    double stiffness;    /* see blend_init() */
    const bool *follows; /* by pool index: see followers.h */
};

/* Thread-seconds by which one pool's work would shrink and its waits would grow. */
struct pool_shift {
    double saved;
    double runqueue, locks[MAX_QUEUES];
    double slack; /* waiting for other threads or the outside, or being done early */
};

struct forecast {
    struct load load;
    struct pool_shift *shifts; /* by pool index */
    double outside;            /* seconds in which all pools waited for something outside */
    double crowded_allocator;  /* seconds of a thread in the allocator while others may be too */
    double crowded_storage;    /* the same for fsync and file I/O */
};

void forecast_init(struct forecast *forecast, const struct usage *usage);
void forecast_deinit(struct forecast *forecast);

void forecast_add_phase(struct forecast *forecast, const struct demands *demands,
                        const struct phase *phase, const double *cuts,
                        const struct assumptions *assumptions);
