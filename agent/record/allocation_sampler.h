/* Picks the allocations whose call paths are taken.
 *
 * Allocations are laid end to end, each as long as its weight. That line is cut into strata, and
 * the allocation at one random point of each stands for the whole stratum. So a large block is
 * always picked, and counts for about what it is. Strata lengthen to keep the walks few. */
#pragma once

#include "libc/calls.h"
#include "record/thread.h"

/* What an allocation weighs besides its size, so that many small ones are counted well too. */
enum {
    ALLOCATION_WEIGHT = 128
};

/* One thread's. Its wrappers only count `local.weight_to_sample` down. */
struct allocation_sampler {
    uint64_t next_point, stratum_end, stratum; /* as weights since the record began */
    uint64_t last_busy_ns;
    unsigned samples;
};

/* Carries on from the totals in the thread's record. */
void allocation_sampler_begin(struct allocation_sampler *sampler, struct thread *thread);

/* For the allocation that took the count below zero. */
void allocation_sampler_take(struct allocation_sampler *sampler, struct thread *thread,
                             enum call call, size_t size);

/* Call now and then: shortens the strata once allocation has slowed down. */
void allocation_sampler_keep_pace(struct allocation_sampler *sampler, struct thread *thread,
                                  uint64_t now_ns);

/* Of all the thread's allocations. `counters` is its `local`. */
static inline uint64_t allocation_sampler_weight(const struct allocation_sampler *sampler,
                                                 const struct local *counters)
{
    return sampler->next_point - (uint64_t)counters->weight_to_sample;
}
