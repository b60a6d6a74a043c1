/* The body shared by the allocator's wrappers. */
#pragma once

#include "libc/next.h"
#include "lifecycle/enter.h"

static inline struct probe begin_probe(enum call call, uintptr_t frame, bool is_free)
{
    /* A thread's last frees come after its destructors, too late to adopt it. */
    struct slot *slot = process_wraps(STATE_ALLOCATOR)
                            ? enter_agent(frame, is_free ? MUST_NOT_ADOPT : MAY_ADOPT)
                            : NULL;
    return slot ? allocator_begin_probe(&slot->allocator, &slot->thread, call, frame, is_free)
                : (struct probe){0};
}

/* Returns whether the call was recorded. */
static inline bool end_probe(struct probe probe)
{
    if (probe.calls && local.slot)
        allocator_end_probe(&local.slot->thread, probe);
    return probe.calls;
}

/* Returns `result`, so that the fast path need not save a register for it. */
static NOINLINE intptr_t sample_allocation(enum call call, uintptr_t frame, size_t size,
                                           intptr_t result)
{
    struct slot *slot = enter_agent(frame, MUST_NOT_ADOPT);
    if (!slot)
        return result;
    if (local.weight_to_sample < 0) /* unless the recording has just restarted, after a fork */
        allocation_sampler_take(&slot->allocator.sampler, &slot->thread, call, size);
    local_leave_agent();
    return result;
}

/* `callee` is a macro that gives the function to call, for a name and a way to find its next
 * definition. `keep` and `result` carry the result. They are empty if there is none, and
 * `result + 0` is then zero.
 *
 * All but the fast path is in a function of its own, so that path needs next to no stack frame. */
#define ALLOCATOR_WRAPPER(type, name, parameters, arguments, size, is_free, succeeded, callee,     \
                          keep, result)                                                            \
    static type slow_##name(WITHOUT_PARENTHESES parameters, uintptr_t frame);                      \
    WRAPPER(type, name, parameters)                                                                \
    {                                                                                              \
        if (UNLIKELY(!allocator_enter_fast(CALLER_FRAME(), is_free)))                              \
            return slow_##name(WITHOUT_PARENTHESES arguments, CALLER_FRAME());                     \
        keep callee(name, NEXT_IF_KNOWN) arguments;                                                \
        if (UNLIKELY(allocator_leave(size, is_free, succeeded)))                                   \
            return (type)sample_allocation(CALL_##name, CALLER_FRAME(), size,                      \
                                           (intptr_t)(result + 0));                                \
        return result;                                                                             \
    }                                                                                              \
    static NOINLINE type probe_##name(WITHOUT_PARENTHESES parameters, uintptr_t frame)             \
    {                                                                                              \
        struct probe probe = begin_probe(CALL_##name, frame, is_free);                             \
        keep callee(name, NEXT) arguments;                                                         \
        if (end_probe(probe) && allocator_leave(size, is_free, succeeded))                         \
            sample_allocation(CALL_##name, frame, size, 0);                                        \
        return result;                                                                             \
    }                                                                                              \
    static NOINLINE type slow_##name(WITHOUT_PARENTHESES parameters, uintptr_t frame)              \
    {                                                                                              \
        if (allocator_is_passed_through(frame) && NEXT_IF_KNOWN(name))                             \
            return NEXT_IF_KNOWN(name) arguments;                                                  \
        return probe_##name(WITHOUT_PARENTHESES arguments, frame);                                 \
    }

/* posix_memalign returns an error number, and the rest a block. */
#define ALLOCATES(type, name, parameters, arguments, size, callee)                                 \
    ALLOCATOR_WRAPPER(type, name, parameters, arguments, size, false,                              \
                      _Generic(result, int                                                         \
                               : !result, default                                                  \
                               : !!result),                                                        \
                      callee, type result =, result)

#define FREES(name, parameters, arguments, callee)                                                 \
    ALLOCATOR_WRAPPER(void, name, parameters, arguments, 0, true, true, callee, , )
