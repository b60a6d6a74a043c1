#include "aggregate/allocator_use.h"

#include "base/each.h"

#include <math.h>
#include <string.h>

/* The slow paths of the locks in glibc, jemalloc and tcmalloc. */
static const char *const lock_functions[] = {"lll_lock_", "mutex_lock_slow", "SpinLock::Slow",
                                             "SpinLockDelay", "SpinLockWake"};

bool allocator_is_in_own_lock(const struct stack *stack)
{
    for (; stack && stack->frame->runtime; stack = stack->caller)
        for (size_t i = 0; i < G_N_ELEMENTS(lock_functions); i++)
            if (strstr(stack->frame->function, lock_functions[i]))
                return true;
    return false;
}

struct allocator_use allocator_use_of(const struct aggregate *aggregate, enum side side)
{
    double seconds = 0, on_cpu = 0, in_own_lock = 0;
    FOR_EACH (struct entry, entry, aggregate->entries) {
        const struct amount *amount = &entry->amount[side];
        if (entry->state != STATE_ALLOCATOR)
            continue;
        seconds += amount->weight;
        on_cpu += fmin(amount->on_cpu, amount->weight);
        in_own_lock += allocator_is_in_own_lock(entry->stack) ? amount->weight : 0;
    }
    return (struct allocator_use){on_cpu / seconds, in_own_lock / seconds};
}
