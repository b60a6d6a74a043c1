/* A profile in the round: what `report` shows first, and `diff` shows for each side.
 * Figures are means over its runs, and NAN where the input does not have them. */
#pragma once

#include "analysis/basis.h"
#include "analysis/limit.h"

struct overview {
    const struct profile *profile;
    bool complete;
    double elapsed, work, cpus;
    double processes, threads;
    double samples; /* of CPU time, in all the runs together */

    /* On the basis asked for. */
    double ledger[STATE_COUNT];
    double total, running; /* the ledger's sum, and the part of it spent on a CPU */
    double allocations, allocated_bytes;

    struct limit limit;
    GPtrArray *latencies; /* struct latency */
};

/* `profile` must outlive it. */
void overview_init(struct overview *overview, const struct profile *profile, enum basis basis);
void overview_deinit(struct overview *overview);

/* Adds the profile's own warnings, and those about how far its figures can be trusted. If
 * `with_source`, each begins with the input's name. */
void overview_warn(const struct overview *overview, bool with_source, GPtrArray *warnings);
