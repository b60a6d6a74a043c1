/* The result of `report`: where one profile's time went, per run. */
#pragma once

#include "aggregate/allocator_use.h"
#include "aggregate/hotspot.h"
#include "aggregate/overview.h"

struct summary {
    struct overview overview;
    struct aggregate *aggregate; /* its entries are in order, heaviest first */
    GPtrArray *active, *parked;  /* struct hotspot: the largest of each */
    double active_total;         /* of all that are not parked */
    struct allocator_use allocator;
    GPtrArray *warnings;
};

typedef struct summary Summary;

/* `profile` must outlive it. */
struct summary *summary_create(const struct profile *profile);
void summary_destroy(struct summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_destroy)
