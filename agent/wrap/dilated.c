/* Under `predict --verify`, these stand between the wrappers and libc, and have the thread slowed.
 * Ordinary recording never reaches them. */
#include "base/os.h"
#include "libc/next.h"
#include "lifecycle/slots.h"
#include "state/process.h"

#include <linux/futex.h>

enum {
    MOST_ARGUMENTS = 7,     /* all are integers or pointers */
    TIMER_SLACK_NS = 55000, /* by which a sleep is late, even on an idle machine */
    ENDLESS_SECONDS = 1000000,
};

_Static_assert((int)CALL_COUNT < DILATION_MAX_CALLS, "each call has an entry, and one is spare");

#define PARAMETERS long a, long b, long c, long d, long e, long f, long g
static LARGE long (*real_functions[CALL_COUNT])(PARAMETERS);

enum time_form {
    NO_TIME,
    IN_SECONDS,
    IN_MICROSECONDS,
    IN_MILLISECONDS,
    TIMEVAL,
    TIMESPEC,
    DEADLINE,
};

struct time_argument {
    enum time_form form;
    unsigned index;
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
static struct time_argument time_argument_of(enum call call, const long *arguments)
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

/* 0 for none, and for one that is endless or invalid. */
static uint64_t span_of(enum time_form form, long argument)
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

/* A wait that can also end by an event gets a later limit, so that it still answers at once. */
static void put_off_limit(enum time_form form, long *argument, uint64_t ns, struct timespec *room)
{
    if (form == IN_MILLISECONDS) {
        *argument = (long)min((ns + MILLISECOND / 2) / MILLISECOND, INT32_MAX);
        return;
    }
    *room = os_timespec(ns + (form == DEADLINE ? now_near((const void *)*argument) : 0));
    room->tv_nsec /= form == TIMEVAL ? (long)MICROSECOND : 1;
    *argument = (long)room;
}

/* What a thread runs on its way into a lock is spinning or waking, and the lock is not yet held. */
static bool spins(enum call call)
{
    return call_state(call) == STATE_LOCK;
}

/* A file's lock is held by another process, which is slowed already. */
static bool is_storage(const struct slot *slot, enum call call)
{
    const struct dump_thread *record = slot->thread.record;
    if (!slot->calls.start_ns || !record->waiting_site || call == CALL_fcntl ||
        call == CALL_fcntl64 || (call >= CALL_flock && call <= CALL_lockf64))
        return false;
    const struct dump_calls *site = dump_at(record->waiting_site);
    return record->waiting_state == STATE_FSYNC ||
           (record->waiting_state == STATE_IO && !site->key.site.on_channel);
}

static struct slot *enter(uintptr_t frame)
{
    if (local.agent_frame || !local.slot || !process_is_recording() || local_is_vfork_child())
        return NULL;
    local_enter_agent(frame);
    return local.slot;
}

struct dilated_call {
    enum call call;
    long arguments[MOST_ARGUMENTS];
    uint64_t mark_ns, ran_ns; /* the dilator's, as it began */
    uint64_t sleep_ns;
    struct timespec limit;
};

static void begin(struct slot *slot, struct dilated_call *call)
{
    struct dilator *dilator = &slot->dilator;
    struct thread *thread = &slot->thread;
    uint64_t spun_ns = dilator_pay(dilator, thread);
    if (slot->calls.start_ns)
        timed_calls_add_cpu(&slot->calls, spun_ns);
    /* The depth of the stack and the lock or descriptor stand for the call's path. */
    uint64_t hash =
        (uintptr_t)call * 0x9e3779b1 + (uint64_t)call->arguments[0] * CALL_COUNT + call->call;
    dilator_begin_segment(
        dilator, thread, call->call,
        hash + (slot->calls.start_ns ? slot->calls.cached->caller.address << 20 : 0));
    dilator->is_spinning |= spins(call->call);
    call->mark_ns = dilator->mark_ns;
    call->ran_ns = dilator->ran_ns;

    struct time_argument time = time_argument_of(call->call, call->arguments);
    uint64_t ns = span_of(time.form, call->arguments[time.index]);
    if (call_kind(call->call) == CALL_KIND_SLEEP)
        call->sleep_ns = ns;
    else if (ns)
        put_off_limit(time.form, &call->arguments[time.index],
                      (uint64_t)((float)ns * dilator_wait_factor(dilator, thread)), &call->limit);
}

static void end(struct slot *slot, const struct dilated_call *call, long result)
{
    struct dilator *dilator = &slot->dilator;
    struct thread *thread = &slot->thread;
    uint64_t ns = call->sleep_ns + TIMER_SLACK_NS;
    if (spins(call->call))
        dilator_set_spinning(dilator, thread, false);
    else if (call->sleep_ns && (int)result == 0)
        dilator_lengthen_wait(dilator, thread, ns, ns);
    else if (is_storage(slot, call->call) &&
             (ns = dilator_slept_since(dilator, thread, call->mark_ns, call->ran_ns)))
        dilator_lengthen_wait(dilator, thread, ns,
                              targets_as_plain_wait(dilator->position.segment, ns));
    dilator->call_targets = 0;
}

static NOINLINE long call_dilated(PARAMETERS, enum call which)
{
    struct dilated_call call = {.call = which, .arguments = {a, b, c, d, e, f, g}};
    struct slot *slot = enter(CALLER_FRAME());
    if (!slot)
        return real_functions[which](a, b, c, d, e, f, g);
    begin(slot, &call);
    local_leave_agent();
    const long *with = call.arguments;
    long result =
        real_functions[which](with[0], with[1], with[2], with[3], with[4], with[5], with[6]);
    if ((slot = enter(CALLER_FRAME()))) {
        end(slot, &call, result);
        local_leave_agent();
    }
    return result;
}

#define NAME(kind, name)                                                                           \
    static long dilated_##name(PARAMETERS)                                                         \
    {                                                                                              \
        return call_dilated(a, b, c, d, e, f, g, CALL_##name);                                     \
    }
#include "libc/names.h"

/* Those that may block, and those by which a thread lets another go on. */
static bool is_dilated(enum call call)
{
    if (call >= CALL_GOMP_barrier && call <= CALL_GOMP_parallel_loop_maybe_nonmonotonic_runtime)
        return false;
    return state_is_timed(call_state(call)) || call == CALL_pthread_create ||
           call == CALL_posix_spawn || (call >= CALL_semop && call <= CALL_mtx_unlock);
}

static void put_in_front(enum call call, long (*function)(PARAMETERS))
{
    if (!is_dilated(call) || !next_functions[call])
        return;
    real_functions[call] = next_functions[call];
    STORE(next_functions[call], (void *)function);
}

/* It runs after the other constructors, which have found the real functions. */
__attribute__((constructor(103))) static void dilate_calls(void)
{
    if (!dilation)
        return;
#define NAME(kind, name) put_in_front(CALL_##name, dilated_##name);
#include "libc/names.h"
}
