/* The result of `report`: where one profile's time went, per run. */
#pragma once

#include "analysis/allocator_use.h"
#include "analysis/overview.h"
#include "analysis/spot.h"

struct summary {
    struct overview overview;
    struct account *account; /* its entries are in order, heaviest first */
    GPtrArray *working;      /* struct spot: the largest that are work, or hold work up */
    double working_total;    /* of all such spots */
    GPtrArray *waiting;      /* struct spot: the largest waits of threads with nothing to do */
    struct allocator_use allocator;
    const struct run *newest;
    GPtrArray *threads; /* struct thread: the newest run's, the busiest first */
    GPtrArray *warnings;
};

typedef struct summary Summary;

/* `profile` must outlive it. */
struct summary *summary_create(const struct profile *profile);
void summary_destroy(struct summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_destroy)

/* A new array of a run's `struct thread`. */
GPtrArray *threads_busiest_first(const struct run *run);
