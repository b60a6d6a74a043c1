/* syscall(), through which Rust and libstdc++ wait on futexes, and libseccomp sets its filters. */
#include "context/descriptors.h"
#include "lifecycle/recording.h"
#include "lifecycle/threads.h"
#include "wrap/prctl.h"
#include "wrap/timed.h"

#include <linux/futex.h>
#include <linux/io_uring.h>
#include <stdarg.h>
#include <sys/syscall.h>

enum {
    MAX_ARGUMENTS = 6
};

static bool futex_waits(long operation)
{
    operation &= FUTEX_CMD_MASK;
    return operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET ||
           operation == FUTEX_WAIT_REQUEUE_PI || operation == FUTEX_LOCK_PI;
}

/* Fills in `request` and returns true if the call may block. */
static bool describe(long number, const long *arguments, struct call_request *request)
{
    switch (number) {
    case SYS_futex:
        *request = REQUEST(futex, .fd = NO_FD);
        return futex_waits((int)arguments[1]);
    case SYS_fsync:
        *request = REQUEST(fsync, .fd = (int)arguments[0]);
        return true;
    case SYS_fdatasync:
        *request = REQUEST(fdatasync, .fd = (int)arguments[0]);
        return true;
    case SYS_io_uring_enter:
        *request = REQUEST(io_uring_enter, .fd = NO_FD);
        return arguments[3] & IORING_ENTER_GETEVENTS;
    case SYS_io_getevents:
        *request = REQUEST(io_getevents, .fd = NO_FD);
        return true;
    default:
        return false;
    }
}

static void prepare_for(long number, const long *arguments, struct caller caller)
{
    if (number == SYS_futex)
        timed_note_release((void *)arguments[0], caller, false);
    else if (number == SYS_close)
        descriptors_forget((int)arguments[0]);
    else if (number == SYS_exit_group)
        recording_finish(DUMP_EXITED, NULL);
    else if (number == SYS_rt_sigaction && (int)arguments[0] == SIGPROF && arguments[1])
        threads_give_up_sigprof();
    else if (number == SYS_prctl)
        prctl_prepare((int)arguments[0], arguments[1], arguments[2]);
    else if (number == SYS_seccomp)
        prctl_prepare_seccomp((unsigned)arguments[0], (unsigned)arguments[1], arguments[2]);
}

WRAPPER(long, syscall, (long number, ...))
{
    long arguments[MAX_ARGUMENTS];
    va_list rest;
    va_start(rest, number);
    for (int i = 0; i < MAX_ARGUMENTS; i++)
        arguments[i] = va_arg(rest, long);
    va_end(rest);

    struct call_request request;
    uint64_t timed = 0;
    if (describe(number, arguments, &request))
        timed = timed_begin_on_object(request, CALLER(),
                                      number == SYS_futex ? (void *)arguments[0] : NULL);
    else
        prepare_for(number, arguments, CALLER());
    long result = NEXT(syscall)(number, arguments[0], arguments[1], arguments[2], arguments[3],
                                arguments[4], arguments[5]);
    timed_end_with(timed, result == 0, NULL);
    return result;
}
