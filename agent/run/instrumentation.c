#include "run/instrumentation.h"

#include "base/basics.h"
#include "libc/glibc.h"

#include <link.h>
#include <string.h>

void __tsan_init(void) __attribute__((weak));
void __msan_init(void) __attribute__((weak));

/* gcc's -static-libtsan exports none of its own names, only those that it intercepts. This one is
 * of interest to race detectors alone. */
static bool program_intercepts_barriers(void)
{
    return dlsym(RTLD_DEFAULT, "pthread_barrier_init") != dlsym(RTLD_NEXT, "pthread_barrier_init");
}

static bool is_under_valgrind(void)
{
    for (const struct link_map *link = _r_debug.r_map; link; link = link->l_next)
        if (strstr(link->l_name, "/vgpreload_core-"))
            return true;
    return false;
}

const char *instrumentation_in_use(void)
{
    if (__msan_init)
        return "MemorySanitizer";
    if (__tsan_init || program_intercepts_barriers())
        return "ThreadSanitizer";
    return is_under_valgrind() ? "valgrind" : NULL;
}
