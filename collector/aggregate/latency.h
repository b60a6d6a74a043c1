/* The ops of shiftprof.h in a profile: how long they took, and what the slowest were doing. */
#pragma once

#include "aggregate/hotspot.h"
#include "stats/histogram.h"

#define TAIL_SHARE 0.01

/* The slowest TAIL_SHARE of an op's instances, or the slowest one. Times are means over them. */
struct tail {
    double count;
    double seconds, on_cpu;
    struct aggregate *aggregate;
    GPtrArray *hotspots; /* struct hotspot, heaviest first */
};

struct latency {
    const char *op, *labels;
    struct histogram histogram; /* of all the runs together */
    double count;               /* per run */
    double seconds[STATISTIC_COUNT];
    double on_cpu; /* the mean for one instance; NAN if nothing was sampled */
    struct tail tail;
    GPtrArray *by_labels; /* struct latency; empty if the op has only one set of labels */
};

/* A new array with a `struct latency` for each op, the one with the most time first. */
GPtrArray *latencies_find(const struct profile *profile);

/* The member for the op of this name, or NULL. */
const struct latency *latencies_lookup(const GPtrArray *latencies, const char *op);

/* Whether enough instances were seen to trust this statistic. */
bool latency_is_settled(const struct latency *latency, enum statistic statistic);
