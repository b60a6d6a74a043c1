/* What a side's allocator time consists of. An allocator's own locks pass through no wrapper, so
 * contention for them shows only in its stacks, and as time off the CPU. */
#pragma once

#include "aggregate/aggregate.h"

/* Shares of the allocator's time; NAN if there was none. */
struct allocator_use {
    double on_cpu;
    double in_own_lock; /* waiting for it, or waking those who do */
};

struct allocator_use allocator_use_of(const struct aggregate *aggregate, enum side side);

/* For the stack of a site in the allocator. */
bool allocator_is_in_own_lock(const struct stack *stack);
