#include "libc/glibc.h"

#include "base/clock.h"

#include <gnu/lib-names.h>

struct glibc glibc = {.is_single_threaded = ""};

void glibc_start(void)
{
    /* The program may have its own copy of this variable, and glibc then uses that. */
    glibc.is_single_threaded =
        dlsym(RTLD_DEFAULT, "__libc_single_threaded") ?: glibc.is_single_threaded;

    /* The program, or libfaketime, may have functions of its own by these names. */
    void *libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    if (!libc)
        return;
    glibc.find_object = dlsym(libc, "_dl_find_object");
    glibc.get_thread_mask = dlsym(libc, "pthread_attr_getsigmask_np");
    clock_start(dlsym(libc, "clock_gettime"));
}
