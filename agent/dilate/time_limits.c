#include "dilate/time_limits.h"

#include "base/clock.h"
#include "base/os.h"

#include <linux/futex.h>

enum {
    ENDLESS_SECONDS = 1000000
};

static struct time_argument futex_time(long operation)
{
    operation &= FUTEX_CMD_MASK;
    return (struct time_argument){operation == FUTEX_WAIT          ? TIMESPEC
                                  : operation == FUTEX_WAIT_BITSET ? DEADLINE
                                                                   : NO_TIME,
                                  4};
}

/* A sleep until a given moment is left alone: it shows a program that is paced by the clock. */
struct time_argument time_limit_find(enum call call, const long *arguments)
{
    static const struct time_argument table[CALL_COUNT] = {
        [CALL_sleep] = {IN_SECONDS, 0},
        [CALL_usleep] = {IN_MICROSECONDS, 0},
        [CALL_nanosleep] = {TIMESPEC, 0},
        [CALL_clock_nanosleep] = {TIMESPEC, 2},
        [CALL_thrd_sleep] = {TIMESPEC, 0},
        [CALL_poll] = {IN_MILLISECONDS, 2},
        [CALL___poll_chk] = {IN_MILLISECONDS, 2},
        [CALL_epoll_wait] = {IN_MILLISECONDS, 3},
        [CALL_epoll_pwait] = {IN_MILLISECONDS, 3},
        [CALL_epoll_pwait2] = {TIMESPEC, 3},
        [CALL_ppoll] = {TIMESPEC, 2},
        [CALL___ppoll_chk] = {TIMESPEC, 2},
        [CALL_select] = {TIMEVAL, 4},
        [CALL_pselect] = {TIMESPEC, 4},
        [CALL_pthread_cond_timedwait] = {DEADLINE, 2},
        [CALL_pthread_cond_clockwait] = {DEADLINE, 3},
        [CALL_cnd_timedwait] = {DEADLINE, 2},
        [CALL_sem_timedwait] = {DEADLINE, 1},
        [CALL_sem_clockwait] = {DEADLINE, 2},
    };
    if (call == CALL_clock_nanosleep && arguments[1] & TIMER_ABSTIME)
        return (struct time_argument){NO_TIME, 0};
    return call == CALL_syscall && arguments[0] == SYS_futex ? futex_time(arguments[2])
                                                             : table[call];
}

/* The clock is not always an argument, but the two differ by decades. */
static uint64_t now_near(const struct timespec *deadline)
{
    uint64_t unix_ns = os_clock(CLOCK_REALTIME);
    return os_nanoseconds(*deadline) > unix_ns / 2 ? unix_ns : clock_now();
}

uint64_t time_limit_span(enum time_form form, long argument)
{
    if (form <= IN_MILLISECONDS) {
        uint64_t unit = form == IN_SECONDS        ? SECOND
                        : form == IN_MILLISECONDS ? MILLISECOND
                                                  : MICROSECOND;
        return form && (int)argument > 0 ? (uint64_t)(int)argument * unit : 0;
    }
    if (!argument || !os_is_readable((uintptr_t)argument))
        return 0;
    struct timespec time = *(const struct timespec *)argument;
    time.tv_nsec *= form == TIMEVAL ? (long)MICROSECOND : 1;
    if ((uint64_t)time.tv_nsec >= SECOND || (uint64_t)time.tv_sec > UINT32_MAX)
        return 0;
    uint64_t ns = os_nanoseconds(time);
    ns -= form == DEADLINE ? min(now_near(&time), ns) : 0;
    return ns < ENDLESS_SECONDS * SECOND ? ns : 0;
}

void time_limit_set(enum time_form form, long *argument, uint64_t ns, struct timespec *room)
{
    if (form == IN_MILLISECONDS) {
        *argument = (long)min((ns + MILLISECOND / 2) / MILLISECOND, INT32_MAX);
        return;
    }
    *room = os_timespec(ns + (form == DEADLINE ? now_near((const void *)*argument) : 0));
    room->tv_nsec /= form == TIMEVAL ? (long)MICROSECOND : 1;
    *argument = (long)room;
}
