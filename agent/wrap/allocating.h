/* The body shared by the allocator's wrappers. */
#pragma once

#include "record/allocator.h"
#include "wrap/next.h"

/* `call` is the expression that does the work, and `keep` what precedes it to keep its result.
 * Probes are in a function of their own so that the usual path needs next to no stack frame. */
#define ALLOCATOR_WRAPPER(type, name, parameters, arguments, size, is_free, call, keep, result)    \
    static type probe_##name(uintptr_t frame, WITHOUT_PARENTHESES parameters);                     \
    WRAPPER(type, name, parameters)                                                                \
    {                                                                                              \
        if (LIKELY(allocator_enter_quickly(CALLER_FRAME(), size, is_free))) {                      \
            keep call;                                                                             \
            allocator_leave_quickly();                                                             \
            return result;                                                                         \
        }                                                                                          \
        if (allocator_is_passed_through(CALLER_FRAME()))                                           \
            return call;                                                                           \
        return probe_##name(CALLER_FRAME(), WITHOUT_PARENTHESES arguments);                        \
    }                                                                                              \
    static NOINLINE type probe_##name(uintptr_t frame, WITHOUT_PARENTHESES parameters)             \
    {                                                                                              \
        struct probe probe = allocator_enter(CALL_##name, frame, size, is_free);                   \
        keep call;                                                                                 \
        allocator_leave(probe);                                                                    \
        return result;                                                                             \
    }

#define ALLOCATES(type, name, parameters, arguments, size, call)                                   \
    ALLOCATOR_WRAPPER(type, name, parameters, arguments, size, false, call, type result =, result)

#define FREES(name, parameters, arguments, call)                                                   \
    ALLOCATOR_WRAPPER(void, name, parameters, arguments, 0, true, call, , )
