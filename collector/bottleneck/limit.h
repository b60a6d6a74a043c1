/* What holds a run back: the resource that its work queues for, and who waits for whom. */
#pragma once

#include "bottleneck/usage.h"
#include "model/profile.h"

/* A lock, a pool of threads or the CPUs. */
struct resource {
    struct limit limit;
    double waited; /* thread-seconds that work waited for it */
    GArray *uses;  /* struct tally_entry: its main functions; `seconds` are shares of its use */
};

/* Of a profile with repetitions, it describes the run whose limit is the most typical. */
struct limit_analysis {
    struct limit limit;
    const struct resource *limiting;  /* the limit among `resources`, or NULL */
    GPtrArray *resources;             /* the busiest ones, busiest first */
    GPtrArray *chain;                 /* struct wait: each one's waker is the next one's waiter */
    const struct resource *chain_end; /* the pool or lock that the last one waits for, or NULL */
    bool alone;                       /* only one pool or lock did anything notable */
    GPtrArray *usages;                /* struct usage, one a run */
};

typedef struct limit_analysis LimitAnalysis;

/* `profile` must outlive it. Never NULL: an imported or filtered profile has LIMIT_UNKNOWN and no
 * resources. */
struct limit_analysis *limit_analyse(const struct profile *profile);
void limit_analysis_destroy(struct limit_analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LimitAnalysis, limit_analysis_destroy)

bool limit_is_known(const struct limit *limit);

/* Whether two limits are known, and are different resources. */
bool limit_moved(const struct limit *before, const struct limit *after);

/* The index of the typical one among `count` limits: of the commonest resource, the median. */
unsigned limit_typical(const struct limit *limits, unsigned count);
