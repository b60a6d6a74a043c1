/* syscall(), through which Rust and libstdc++ wait on futexes, and libseccomp sets its filters. */
#include "record/descriptors.h"
#include "record/peers.h"
#include "record/sigprof.h"
#include "wrap/sandbox.h"
#include "wrap/timed.h"

#include <linux/futex.h>
#include <linux/io_uring.h>
#include <stdarg.h>
#include <sys/syscall.h>

enum {
    MOST_ARGUMENTS = 6
};

static bool futex_waits(long operation)
{
    operation &= FUTEX_CMD_MASK;
    return operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET ||
           operation == FUTEX_WAIT_REQUEUE_PI || operation == FUTEX_LOCK_PI;
}

/* Fills in `request` and returns true if the call may block. */
static bool describe(long number, const long *arguments, struct wait_request *request)
{
    switch (number) {
    case SYS_futex:
        request->call = CALL_FUTEX;
        request->state = STATE_WAIT;
        request->object = (void *)arguments[0];
        return futex_waits((int)arguments[1]);
    case SYS_fsync:
    case SYS_fdatasync:
        request->call = number == SYS_fsync ? CALL_fsync : CALL_fdatasync;
        request->state = STATE_FSYNC;
        request->fd = (int)arguments[0];
        return true;
    case SYS_io_uring_enter:
        request->state = STATE_IO;
        return arguments[3] & IORING_ENTER_GETEVENTS;
    case SYS_io_getevents:
        request->state = STATE_IO;
        return true;
    default:
        return false;
    }
}

static void prepare_for(long number, const long *arguments, struct caller caller)
{
    if (number == SYS_futex && peers_is_watched((void *)arguments[0]))
        peers_announce((void *)arguments[0], caller, true);
    else if (number == SYS_close)
        descriptors_forget((int)arguments[0]);
    else if (number == SYS_exit_group)
        process_finish(DUMP_EXITED, NULL);
    else if (number == SYS_rt_sigaction && (int)arguments[0] == SIGPROF && arguments[1] &&
             sigprof_is_claimed())
        sigprof_surrender();
    else if (number == SYS_prctl)
        sandbox_notice_prctl((int)arguments[0], arguments[1], arguments[2]);
    else if (number == SYS_seccomp)
        sandbox_notice_seccomp((unsigned)arguments[0], (unsigned)arguments[1], arguments[2]);
}

WRAPPER(long, syscall, (long number, ...))
{
    long arguments[MOST_ARGUMENTS];
    va_list rest;
    va_start(rest, number);
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        arguments[i] = va_arg(rest, long);
    va_end(rest);

    struct wait_request request = {.call = CALL_syscall, .caller = CALLER(), NO_FILE};
    uint64_t timed = 0;
    if (describe(number, arguments, &request))
        timed = waits_begin(&request);
    else
        prepare_for(number, arguments, request.caller);
    long result = NEXT(syscall)(number, arguments[0], arguments[1], arguments[2], arguments[3],
                                arguments[4], arguments[5]);
    waits_end(timed, result == 0, NULL);
    return result;
}
