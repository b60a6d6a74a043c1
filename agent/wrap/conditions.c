/* Waiting for another thread, and waking one: condition variables, semaphores and barriers. */
#include "context/locks.h"
#include "context/semaphores.h"
#include "wrap/timed.h"

/* The wait releases the mutex inside libc, where no wrapper sees it. */
#define CONDITION_WAIT(name, parameters, arguments)                                                \
    WRAPPER(int, name, parameters)                                                                 \
    {                                                                                              \
        timed_note_release(mutex, CALLER(), true);                                                 \
        uint32_t held_count = local.held.count;                                                    \
        locks_pop(mutex);                                                                          \
        bool was_held = local.held.count < held_count;                                             \
        uint64_t timed = TIMED_BEGIN_ON_OBJECT(name, condition);                                   \
        int result = NEXT(name) arguments;                                                         \
        timed_end_with(timed, result == 0, NULL);                                                  \
        if (was_held)                                                                              \
            locks_push(mutex, HOLD_EXCLUSIVE);                                                     \
        return result;                                                                             \
    }

CONDITION_WAIT(pthread_cond_wait, (void *condition, void *mutex), (condition, mutex))
CONDITION_WAIT(pthread_cond_timedwait, (void *condition, void *mutex, const void *limit),
               (condition, mutex, limit))
CONDITION_WAIT(pthread_cond_clockwait,
               (void *condition, void *mutex, clockid_t clock, const void *limit),
               (condition, mutex, clock, limit))
CONDITION_WAIT(cnd_wait, (void *condition, void *mutex), (condition, mutex))
CONDITION_WAIT(cnd_timedwait, (void *condition, void *mutex, const void *limit),
               (condition, mutex, limit))

static int note_if_taken(int result, const void *semaphore, unsigned count)
{
    if (result == 0 && process_wraps(STATE_LOCK))
        semaphores_note_taken(semaphore, count);
    return result;
}

WRAPPER(int, sem_trywait, (void *semaphore))
{
    unsigned count = glibc_semaphore_count(semaphore);
    return note_if_taken(NEXT(sem_trywait)(semaphore), semaphore, count);
}

#define SEMAPHORE_WAIT(name, parameters, arguments)                                                \
    WRAPPER(int, name, parameters)                                                                 \
    {                                                                                              \
        unsigned count = glibc_semaphore_count(semaphore);                                         \
        uint64_t timed = TIMED_BEGIN_ON_OBJECT(name, semaphore);                                   \
        int result = NEXT(name) arguments;                                                         \
        timed_end_with(timed, result == 0, NULL);                                                  \
        return note_if_taken(result, semaphore, count);                                            \
    }

SEMAPHORE_WAIT(sem_wait, (void *semaphore), (semaphore))
SEMAPHORE_WAIT(sem_timedwait, (void *semaphore, const void *limit), (semaphore, limit))
SEMAPHORE_WAIT(sem_clockwait, (void *semaphore, clockid_t clock, const void *limit),
               (semaphore, clock, limit))

#define WAKE(name)                                                                                 \
    WRAPPER(int, name, (void *object))                                                             \
    {                                                                                              \
        timed_note_release(object, CALLER(), false);                                               \
        return NEXT(name)(object);                                                                 \
    }

WAKE(pthread_cond_signal)
WAKE(pthread_cond_broadcast)
WAKE(cnd_signal)
WAKE(cnd_broadcast)

static void store_capacity(const void *semaphore, unsigned capacity)
{
    struct slot *slot = enter_agent(CALLER_FRAME(), MUST_NOT_ADOPT);
    if (!slot)
        return;
    dump_ref object =
        locks_store_object(&slot->thread.locks, (uintptr_t)semaphore, OBJECT_MAYBE_LOCK);
    if (object)
        ((struct dump_object *)dump_at(object))->capacity = capacity;
    local_leave_agent();
}

WRAPPER(int, sem_post, (void *semaphore))
{
    unsigned capacity = semaphores_note_post(semaphore);
    if (capacity)
        store_capacity(semaphore, capacity);
    struct slot *slot;
    if (peers_has_waiters(semaphore)) {
        timed_note_peer(semaphore, CALLER(), false);
    } else if (process_wraps(STATE_WAIT) && glibc_semaphore_has_waiters(semaphore) &&
               (slot = enter_agent(CALLER_FRAME(), MUST_NOT_ADOPT))) {
        timed_calls_note_shared_wake(&slot->thread, (uintptr_t)semaphore, CALLER());
        local_leave_agent();
    }
    return NEXT(sem_post)(semaphore);
}

/* The last thread to arrive wakes the rest, and any thread may turn out to be the last. */
WRAPPER(int, pthread_barrier_wait, (void *barrier))
{
    timed_note_release(barrier, CALLER(), false);
    uint64_t timed = TIMED_BEGIN_ON_OBJECT(pthread_barrier_wait, barrier);
    int result = NEXT(pthread_barrier_wait)(barrier);
    timed_end_with(timed, result == 0, NULL);
    return result;
}

GLIBC_ADDED_TO_LIBPTHREAD_IN(pthread_cond_clockwait, "2.30");
GLIBC_ADDED_TO_LIBPTHREAD_IN(sem_clockwait, "2.30");
