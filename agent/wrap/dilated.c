/* Under `predict --verify`, these stand between the wrappers and libc, and have the thread slowed.
 * Ordinary recording never reaches them. */
#include "base/os.h"
#include "context/peers.h"
#include "dilate/time_limits.h"
#include "libc/next.h"
#include "lifecycle/slots.h"
#include "state/process.h"

#include <errno.h>
#include <linux/futex.h>

enum {
    MOST_ARGUMENTS = 7,     /* all are integers or pointers */
    TIMER_SLACK_NS = 55000, /* by which a sleep is late, even on an idle machine */
    LONGEST_WAKE_UP_NS = 100000,
};

_Static_assert((int)CALL_COUNT < DILATION_MAX_CALLS, "each call has an entry, and one is spare");

#define PARAMETERS long a, long b, long c, long d, long e, long f, long g
static LARGE long (*real_functions[CALL_COUNT])(PARAMETERS);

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
    struct dilator_clocks start; /* of a storage call, or zeros */
    uint64_t sleep_ns;
    struct timespec limit;
};

/* When a mutex that had waiters was last unlocked. The release that peers.c notes will not do: it
 * comes before the holder spins, and misses those who begin to wait meanwhile. */
static uint64_t *unlocked_ns(uintptr_t mutex)
{
    static LARGE uint64_t moments[1 << PEERS_BITS];
    return &moments[hash_index(mutex, PEERS_BITS)];
}

static uintptr_t mutex_unlocked_by(const struct dilated_call *call)
{
    if (call->call >= CALL_pthread_cond_wait && call->call <= CALL_pthread_cond_clockwait)
        return (uintptr_t)call->arguments[1];
    return call->call == CALL_pthread_mutex_unlock ? (uintptr_t)call->arguments[0] : 0;
}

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
    if (is_storage(slot, call->call))
        call->start = dilator_begin_storage(dilator, thread);
    uintptr_t mutex = mutex_unlocked_by(call);
    if (mutex && peers_has_waiters((void *)mutex))
        STORE(*unlocked_ns(mutex), fast_clock_now(&thread->clock));

    struct time_argument time = time_limit_find(call->call, call->arguments);
    uint64_t ns = time_limit_span(time.form, call->arguments[time.index]);
    /* A wait that an event can end gets a later limit, so that it still answers at once. */
    if (call_kind(call->call) == CALL_KIND_SLEEP)
        call->sleep_ns = ns;
    else if (ns)
        time_limit_set(time.form, &call->arguments[time.index],
                       (uint64_t)((float)ns * dilator_wait_factor(dilator, thread)), &call->limit);
}

/* The kernel's code runs slower too when it is called less often. That has been multiplied with the
 * rest of the thread's running, so it comes off the sleep. */
static void lengthen_storage(struct slot *slot, const struct dilated_call *call)
{
    struct dilator *dilator = &slot->dilator;
    uint64_t slept_ns = dilator_end_storage(dilator, &slot->thread, call->start);
    if (!slept_ns)
        return;
    struct dilation_segment *segment = dilator->position.segment;
    uint64_t ran_ns = dilator->position.progress_ns - call->start.progress_ns,
             ns = slept_ns + ran_ns;
    uint64_t plain_ns = segment ? targets_as_plain_wait(&segment->waits, ns) : ns;
    dilator_lengthen_wait(dilator, &slot->thread, WAIT_FOR_TIMER_OR_STORAGE, slept_ns,
                          plain_ns - min(ran_ns, plain_ns));
}

static void end(struct slot *slot, const struct dilated_call *call, long result)
{
    struct dilator *dilator = &slot->dilator;
    struct thread *thread = &slot->thread;
    uint64_t ns = call->sleep_ns + TIMER_SLACK_NS;
    if (spins(call->call))
        dilator_set_spinning(dilator, thread, false);
    else if (call->sleep_ns && (int)result == 0)
        dilator_lengthen_wait(dilator, thread, WAIT_FOR_TIMER_OR_STORAGE, ns, ns);
    else if (call->start.mark_ns)
        lengthen_storage(slot, call);
    dilator->call_targets = 0;
}

/* One that took longer has waited for its CPU, behind a thread that is slowed already. */
static void lengthen_wake_up(uintptr_t mutex, uint64_t asleep_since_ns)
{
    struct slot *slot = enter(CALLER_FRAME());
    if (!slot)
        return;
    uint64_t since_ns = LOAD(*unlocked_ns(mutex)),
             ns = fast_clock_now(&slot->thread.clock) - since_ns;
    if (since_ns > asleep_since_ns && ns < LONGEST_WAKE_UP_NS)
        dilator_lengthen_wait(&slot->dilator, &slot->thread, WAIT_FOR_WAKE_UP, ns,
                              targets_as_plain_wait(&dilation->wake_ups, ns));
    local_leave_agent();
}

/* A busy lock's pace depends on whether its last holder is back before a waiter is awake. So this
 * waits as glibc does, where 2 means that there may be waiters, and lengthens each wake-up. */
static long lock_with_slow_wake_ups(pthread_mutex_t *mutex)
{
    int *word = &mutex->__data.__lock, result;
    while ((result = (int)real_functions[CALL_pthread_mutex_trylock]((long)mutex, 0, 0, 0, 0, 0,
                                                                     0)) == EBUSY) {
        int found = 1;
        uint64_t since_ns = clock_now();
        if ((CAS(*word, &found, 2) || found == 2) &&
            OS_CALL(SYS_futex, word, FUTEX_WAIT_PRIVATE, 2, NULL) == 0)
            lengthen_wake_up((uintptr_t)mutex, since_ns);
    }
    if (result == 0)
        STORE(*word, 2);
    return result;
}

static bool is_wait_for_plain_mutex(const struct slot *slot, enum call call, long mutex)
{
    return call == CALL_pthread_mutex_lock && slot->calls.start_ns &&
           ((pthread_mutex_t *)mutex)->__data.__kind == PTHREAD_MUTEX_TIMED_NP;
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
        is_wait_for_plain_mutex(slot, which, a)
            ? lock_with_slow_wake_ups((void *)a)
            : real_functions[which](with[0], with[1], with[2], with[3], with[4], with[5], with[6]);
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
