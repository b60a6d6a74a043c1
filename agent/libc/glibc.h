/* Lets an agent that was built with any glibc run under 2.28 and later. Include this in place of
 * <dlfcn.h> and <pthread.h>. */
#pragma once

#include "arch/arch.h"
#include "base/basics.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>

/* 2.34 moved these into libc, under new versions. The old ones are still there. */
#define GLIBC_USE_OLDEST(name) __asm__(".symver " #name ", " #name "@" ARCH_OLDEST_GLIBC)
GLIBC_USE_OLDEST(dlerror);
GLIBC_USE_OLDEST(dlopen);
GLIBC_USE_OLDEST(dlsym);
GLIBC_USE_OLDEST(dlvsym);
GLIBC_USE_OLDEST(pthread_attr_getstacksize);
GLIBC_USE_OLDEST(pthread_key_create);
GLIBC_USE_OLDEST(pthread_setspecific);

/* For the wrapper of a function that 2.28 lacks. It is exported only under the versions that glibc
 * has given the function (versions.map), so a program that looks for it by dlsym or a weak
 * reference does not find a wrapper with nothing behind it. */
#define GLIBC_ADDED_IN(name, version)                                                              \
    __asm__(".symver " #name ", " #name "@GLIBC_" version ", remove")
#define GLIBC_ADDED_TO_LIBPTHREAD_IN(name, version)                                                \
    __asm__(".symver " #name ", " #name "@GLIBC_" version);                                        \
    GLIBC_ADDED_IN(name, "2.34")

/* struct dl_find_object */
struct glibc_object {
    uint64_t flags;
    uintptr_t start, end;
    const struct link_map *link;
    const unsigned char *unwind_index;
    uint64_t reserved[7];
};

/* What the running glibc may lack. */
struct glibc {
    const char *is_single_threaded; /* never NULL: without glibc's, it points to false */
    int (*find_object)(uintptr_t address, struct glibc_object *object);
    int (*get_thread_mask)(const pthread_attr_t *attributes, sigset_t *mask);
};

INTERNAL struct glibc glibc;

/* For the constructor only. Also starts the clock. */
void glibc_start(void);

/* Since glibc 2.21 a semaphore's first word is its count, and the second counts its waiters, in
 * whatever process. */
static inline unsigned glibc_semaphore_count(const void *semaphore)
{
    return __atomic_load_n((const uint32_t *)semaphore, __ATOMIC_RELAXED);
}

static inline bool glibc_semaphore_has_waiters(const void *semaphore)
{
    return __atomic_load_n((const uint32_t *)semaphore + 1, __ATOMIC_RELAXED);
}
