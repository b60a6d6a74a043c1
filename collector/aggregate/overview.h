/* A profile in the round: what `report` shows first, and `diff` shows for each side.
 * Figures are means over its runs, and NAN where the input does not have them. */
#pragma once

#include "bottleneck/limit.h"
#include "stats/basis.h"

struct overview {
    const struct profile *profile;
    enum basis basis;
    bool complete;
    double elapsed, work, cpus;
    double processes, threads;
    double samples; /* of CPU time, in all the runs together */

    /* On the basis. */
    double divisor;
    double ledger[STATE_COUNT];
    double total, running; /* the ledger's sum, and the part of it spent on a CPU */
    double parked;
    struct counters counters; /* but a peak is per run */

    struct limit_analysis *limit;
    GPtrArray *latencies; /* struct latency */
};

/* `profile` must outlive it. */
void overview_init(struct overview *overview, const struct profile *profile, enum basis basis);
void overview_deinit(struct overview *overview);

/* run_fills_its_cpus(), of most of its runs. */
bool overview_fills_its_cpus(const struct overview *overview);

/* A new array of the profile's own warnings, and those about how far to trust its figures. */
GPtrArray *overview_warnings(const struct overview *overview);
