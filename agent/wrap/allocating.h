/* The body shared by the allocator's wrappers. */
#pragma once

#include "record/allocator.h"
#include "wrap/next.h"

/* `callee` is a macro that gives the function to call, for a name and a way to find its next
 * definition. `keep` and `result` carry the result, if there is one.
 *
 * All but the usual path is in a function of its own, so that path needs next to no stack frame. */
#define ALLOCATOR_WRAPPER(type, name, parameters, arguments, size, is_free, callee, keep, result)  \
    static type slow_##name(WITHOUT_PARENTHESES parameters, uintptr_t frame);                      \
    WRAPPER(type, name, parameters)                                                                \
    {                                                                                              \
        if (UNLIKELY(!allocator_enter_quickly(CALLER_FRAME(), size, is_free)))                     \
            return slow_##name(WITHOUT_PARENTHESES arguments, CALLER_FRAME());                     \
        keep callee(name, NEXT_IF_KNOWN) arguments;                                                \
        allocator_leave_quickly();                                                                 \
        return result;                                                                             \
    }                                                                                              \
    static NOINLINE type probe_##name(WITHOUT_PARENTHESES parameters, uintptr_t frame)             \
    {                                                                                              \
        struct probe probe = allocator_enter(CALL_##name, frame, size, is_free);                   \
        keep callee(name, NEXT) arguments;                                                         \
        allocator_leave(probe);                                                                    \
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
