/* C++'s operators, which jemalloc and tcmalloc serve without calling malloc.
 *
 * A C program may load C++ later, in a scope of its own where the agent finds no next operator.
 * Then these do what libstdc++'s would: call malloc, and leave failure to the real one. */
#include "libc/glibc.h"
#include "wrap/allocating.h"

#include <link.h>
#include <stdlib.h>

/* Every operator is called with three arguments, and ignores those that it lacks. */
#define NEW_PARAMETERS (size_t size, size_t second, size_t third)
#define DELETE_PARAMETERS (void *block, size_t second, size_t third)

typedef void *new_function NEW_PARAMETERS;

/* The operator of whichever library has one: it runs the new handler, or throws. */
static new_function *find_runtimes_new(enum call call)
{
    void *ours = dlsym(RTLD_DEFAULT, call_symbol(call));
    for (const struct link_map *link = _r_debug.r_map; link; link = link->l_next) {
        void *library = dlopen(link->l_name, RTLD_LAZY | RTLD_NOLOAD);
        void *real = library ? dlsym(library, call_symbol(call)) : NULL;
        if (library)
            dlclose(library);
        if (real && real != ours)
            return (new_function *)real;
    }
    abort();
}

/* Before the agent has started, nobody has looked for the next operator yet. */
static void *look_late(enum call call)
{
    return next_is_resolved ? NULL : next_resolve(call);
}

static void *new_without_next(enum call call, bool is_aligned, size_t size, size_t second,
                              size_t third)
{
    new_function *next = (new_function *)look_late(call);
    if (next)
        return next(size, second, third);
    void *block = NULL;
    if (!is_aligned)
        block = malloc(size ?: 1);
    else if (posix_memalign(&block, max(second, sizeof block), size ?: 1) != 0)
        block = NULL;
    return block ?: find_runtimes_new(call)(size, second, third);
}

#define CALLEE(name, next) (NEXT_IF_KNOWN(name) ?: fall_back_##name)

#define NEW(name, is_aligned)                                                                      \
    static void *fall_back_##name NEW_PARAMETERS                                                   \
    {                                                                                              \
        return new_without_next(CALL_##name, is_aligned, size, second, third);                     \
    }                                                                                              \
    ALLOCATES(void *, name, NEW_PARAMETERS, (size, second, third), size, CALLEE)

#define DELETE(name)                                                                               \
    static void fall_back_##name DELETE_PARAMETERS                                                 \
    {                                                                                              \
        __typeof__(fall_back_##name) *next = look_late(CALL_##name);                               \
        if (next)                                                                                  \
            next(block, second, third);                                                            \
        else                                                                                       \
            free(block);                                                                           \
    }                                                                                              \
    FREES(name, DELETE_PARAMETERS, (block, second, third), CALLEE)

NEW(_Znwm, false)
NEW(_Znam, false)
NEW(_ZnwmRKSt9nothrow_t, false)
NEW(_ZnamRKSt9nothrow_t, false)
NEW(_ZnwmSt11align_val_t, true)
NEW(_ZnamSt11align_val_t, true)
NEW(_ZnwmSt11align_val_tRKSt9nothrow_t, true)
NEW(_ZnamSt11align_val_tRKSt9nothrow_t, true)

DELETE(_ZdlPv)
DELETE(_ZdaPv)
DELETE(_ZdlPvm)
DELETE(_ZdaPvm)
DELETE(_ZdlPvSt11align_val_t)
DELETE(_ZdaPvSt11align_val_t)
DELETE(_ZdlPvmSt11align_val_t)
DELETE(_ZdaPvmSt11align_val_t)
