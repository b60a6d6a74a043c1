/* The body shared by the allocator's wrappers. */
#pragma once

#include "libc/next.h"
#include "lifecycle/enter.h"

static inline struct probe begin_probe(enum call call, uintptr_t frame, size_t size, bool is_free)
{
    /* A thread's last frees come after its destructors, too late to adopt it. */
    struct slot *slot = process_wraps(STATE_ALLOCATOR)
                            ? enter_agent(frame, is_free ? MUST_NOT_ADOPT : MAY_ADOPT)
                            : NULL;
    return slot ? allocator_begin_probe(&slot->allocator, &slot->thread, call, frame, size, is_free)
                : (struct probe){0};
}

static inline void end_probe(struct probe probe)
{
    if (probe.calls && local.slot)
        allocator_end_probe(&local.slot->thread, probe);
}

/* `callee` is a macro that gives the function to call, for a name and a way to find its next
 * definition. `keep` and `result` carry the result, if there is one.
 *
 * All but the fast path is in a function of its own, so that path needs next to no stack frame. */
#define ALLOCATOR_WRAPPER(type, name, parameters, arguments, size, is_free, callee, keep, result)  \
    static type slow_##name(WITHOUT_PARENTHESES parameters, uintptr_t frame);                      \
    WRAPPER(type, name, parameters)                                                                \
    {                                                                                              \
        if (UNLIKELY(!allocator_enter_fast(CALLER_FRAME(), size, is_free)))                        \
            return slow_##name(WITHOUT_PARENTHESES arguments, CALLER_FRAME());                     \
        keep callee(name, NEXT_IF_KNOWN) arguments;                                                \
        allocator_leave_fast();                                                                    \
        return result;                                                                             \
    }                                                                                              \
    static NOINLINE type probe_##name(WITHOUT_PARENTHESES parameters, uintptr_t frame)             \
    {                                                                                              \
        struct probe probe = begin_probe(CALL_##name, frame, size, is_free);                       \
        keep callee(name, NEXT) arguments;                                                         \
        end_probe(probe);                                                                          \
        return result;                                                                             \
    }                                                                                              \
    static NOINLINE type slow_##name(WITHOUT_PARENTHESES parameters, uintptr_t frame)              \
    {                                                                                              \
        if (allocator_is_passed_through(frame) && NEXT_IF_KNOWN(name))                             \
            return NEXT_IF_KNOWN(name) arguments;                                                  \
        return probe_##name(WITHOUT_PARENTHESES arguments, frame);                                 \
    }

#define ALLOCATES(type, name, parameters, arguments, size, callee)                                 \
    ALLOCATOR_WRAPPER(type, name, parameters, arguments, size, false, callee, type result =, result)

#define FREES(name, parameters, arguments, callee)                                                 \
    ALLOCATOR_WRAPPER(void, name, parameters, arguments, 0, true, callee, , )
