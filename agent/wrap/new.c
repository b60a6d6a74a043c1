/* C++'s operators, which jemalloc and tcmalloc serve without calling malloc.
 *
 * A C program may load C++ later, in a scope of its own where the agent finds no next operator.
 * Then these do what libstdc++'s would: call malloc, and leave failure to the real one. */
#include "wrap/allocating.h"

#include <dlfcn.h>
#include <stdlib.h>

/* The types of all the operators, which ignore the arguments that they lack. */
typedef void *new_function(size_t size, size_t, size_t);
typedef void delete_function(void *block, size_t, size_t);

static void *next_operator(enum call call)
{
    /* Before the agent has started, nobody has looked yet. */
    return next_functions[call] ?: next_is_resolved ? NULL : next_resolve(call);
}

/* Runs the new handler, or throws. */
static void *fail_as_runtime_would(enum call call, size_t size, size_t second, size_t third)
{
    static const char *const runtimes[] = {"libstdc++.so.6", "libc++abi.so.1", "libc++.so.1"};
    for (size_t i = 0; i < LENGTH(runtimes); i++) {
        void *runtime = dlopen(runtimes[i], RTLD_LAZY | RTLD_NOLOAD);
        new_function *real = runtime ? (new_function *)dlsym(runtime, calls_symbol(call)) : NULL;
        if (real)
            return real(size, second, third);
    }
    abort();
}

static NOINLINE void *new_by_malloc(enum call call, size_t size, size_t alignment, size_t second,
                                    size_t third)
{
    void *block = NULL;
    if (!alignment)
        block = malloc(size ?: 1);
    else if (posix_memalign(&block, larger(alignment, sizeof block), size ?: 1) != 0)
        block = NULL;
    return block ?: fail_as_runtime_would(call, size, second, third);
}

ALWAYS_INLINE void *call_new(enum call call, bool is_aligned, size_t size, size_t second,
                             size_t third)
{
    new_function *next = (new_function *)next_operator(call);
    return LIKELY(next) ? next(size, second, third)
                        : new_by_malloc(call, size, is_aligned ? second : 0, second, third);
}

ALWAYS_INLINE void call_delete(enum call call, void *block, size_t second, size_t third)
{
    delete_function *next = (delete_function *)next_operator(call);
    if (LIKELY(next))
        next(block, second, third);
    else
        free(block);
}

#define NEW(name, is_aligned)                                                                      \
    ALLOCATES(void *, name, (size_t size, size_t second, size_t third), (size, second, third),     \
              size, call_new(CALL_##name, is_aligned, size, second, third))

#define DELETE(name)                                                                               \
    FREES(name, (void *block, size_t second, size_t third), (block, second, third),                \
          call_delete(CALL_##name, block, second, third))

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
