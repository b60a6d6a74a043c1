#include "libc/next.h"

#include "arch/arch.h"
#include "libc/glibc.h"

#include <errno.h>

void *next_functions[CALL_COUNT];
bool next_is_resolved;

/* NULL if libc has only one. */
static const char *version_of(enum call call)
{
    switch (call) {
    case CALL_pthread_cond_wait:
    case CALL_pthread_cond_timedwait:
    case CALL_pthread_cond_signal:
    case CALL_pthread_cond_broadcast:
        return arch.condition_version;
    case CALL_posix_spawn:
    case CALL_posix_spawnp:
        return arch.spawn_version;
    default:
        return NULL;
    }
}

static void keep_block(UNUSED void *block)
{
}

static void *give_no_block(UNUSED size_t count, UNUSED size_t size)
{
    return NULL;
}

void *next_resolve(enum call call)
{
    /* dlsym frees its last error message. Before glibc 2.34 it also calls calloc, and copes with
     * NULL. Neither may start another look-up. */
    static __thread volatile bool is_resolving;
    if (is_resolving && (call == CALL_free || call == CALL_calloc))
        return call == CALL_free ? (void *)keep_block : (void *)give_no_block;
    bool was_resolving = is_resolving;
    is_resolving = true;
    int saved_errno = errno;
    void *function = version_of(call) ? dlvsym(RTLD_NEXT, call_symbol(call), version_of(call))
                                      : dlsym(RTLD_NEXT, call_symbol(call));
    STORE(next_functions[call], function);
    errno = saved_errno;
    is_resolving = was_resolving;
    return function;
}

static bool is_cpp_operator(enum call call)
{
    return call >= CALL__Znwm && call <= CALL__ZdaPvmSt11align_val_t;
}

static bool is_exported(enum call call)
{
    return call < CALL_futex || call > CALL_GOMP_parallel_loop_maybe_nonmonotonic_runtime;
}

void next_resolve_all(void)
{
    next_function(CALL_free);
    next_function(CALL_calloc);
    bool has_cpp = next_function(CALL__Znwm);
    for (enum call call = 0; call < CALL_COUNT; call++)
        if ((has_cpp || !is_cpp_operator(call)) && is_exported(call))
            next_function(call);
    next_is_resolved = true;
}
