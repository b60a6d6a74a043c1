#include "wrap/prctl.h"

#include "libc/next.h"
#include "lifecycle/recording.h"
#include "lifecycle/threads.h"
#include "run/run.h"

#include <linux/seccomp.h>
#include <stdarg.h>
#include <sys/prctl.h>

/* A seccomp filter may kill for any system call of the agent's, so recording ends before one is
 * set, here and in every program executed from here. */
static void stop_recording(void)
{
    recording_notice_fork();
    if (recording_finish(DUMP_SANDBOXED, NULL))
        run_close_to_descendants();
}

/* libseccomp tests the kernel with calls that are made to fail: no filter, or stray flags. */
void prctl_prepare_seccomp(unsigned operation, unsigned flags, long filter)
{
    if ((operation == SECCOMP_SET_MODE_STRICT && !flags) ||
        (operation == SECCOMP_SET_MODE_FILTER && filter))
        stop_recording();
}

void prctl_prepare(int option, long first, long second)
{
    if (option == PR_SET_SECCOMP && (first == SECCOMP_MODE_STRICT || second))
        stop_recording();
    else if (option == PR_SET_TSC && first == PR_TSC_SIGSEGV)
        threads_avoid_counter();
}

WRAPPER(int, prctl, (int option, ...))
{
    va_list rest;
    va_start(rest, option);
    long a = va_arg(rest, long), b = va_arg(rest, long);
    long c = va_arg(rest, long), d = va_arg(rest, long);
    va_end(rest);
    prctl_prepare(option, a, b);
    int result = NEXT(prctl)(option, a, b, c, d);
    if (option == PR_SET_NAME && result == 0 && !local_is_vfork_child())
        threads_rename(pthread_self(), (const char *)a);
    return result;
}
