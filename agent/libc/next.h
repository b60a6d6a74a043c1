/* Defines wrappers, and finds the functions that they stand in front of. */
#pragma once

#include "base/basics.h"
#include "libc/calls.h"
#include "libc/glibc.h"

/* Opens the definition of `name`. Its C name is wrap_NAME, so libc's prototype does not bind it. */
#define WRAPPER(type, name, parameters)                                                            \
    EXPORT type wrap_##name parameters __asm__(#name);                                             \
    type wrap_##name parameters

/* The next definition of `name`, with the type of its wrapper or of another function. */
#define NEXT(name) NEXT_AS(name, wrap_##name)
#define NEXT_AS(name, like) ((__typeof__(&like))next_function(CALL_##name))

/* NULL until it has been looked up, which it has by the time that anything is recorded. */
#define NEXT_IF_KNOWN(name) ((__typeof__(&wrap_##name))next_functions[CALL_##name])

#define WITHOUT_PARENTHESES(...) __VA_ARGS__

INTERNAL void *next_functions[CALL_COUNT];
INTERNAL bool next_is_resolved;

/* NULL if there is none. A look-up that succeeds allocates nothing. */
void *next_resolve(enum call call);

/* Wrappers may run before the constructor, and then look their function up themselves. */
static inline void *next_function(enum call call)
{
    void *function = __atomic_load_n(&next_functions[call], __ATOMIC_RELAXED);
    return LIKELY(function) ? function : next_resolve(call);
}

/* For the constructor: later, a look-up could come from a signal handler or a tiny stack. */
void next_resolve_all(void);
