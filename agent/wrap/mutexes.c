/* Locks. Each is tried first, and only one found busy is timed. */
#include "base/os.h"
#include "context/locks.h"
#include "libc/glibc.h"
#include "wrap/timed.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <threads.h>

_Static_assert(thrd_success == 0, "C11's calls succeed as POSIX's do");

static bool was_acquired(int result)
{
    return result == 0 || result == EOWNERDEAD;
}

/* glibc's trylock, unlike its lock, reports an unrecoverable robust mutex and leaves it taken, so
 * that the next thread would wait for ever. */
static void give_back_unrecoverable(const volatile void *mutex)
{
    int *word = &((pthread_mutex_t *)mutex)->__data.__lock;
    if ((LOAD(*word) & FUTEX_TID_MASK) == OS_CALL(SYS_gettid)) {
        STORE(*word, 0);
        OS_CALL(SYS_futex, word, FUTEX_WAKE, INT_MAX);
    }
}

/* libc rejects a bad time limit even if the lock is free, so such a call must not be tried. */
static bool is_valid_limit(clockid_t clock, const struct timespec *limit)
{
    return (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC) && limit &&
           (uint64_t)limit->tv_nsec < SECOND;
}

#define TRY(name, type, hold)                                                                      \
    WRAPPER(int, name, (type * lock))                                                              \
    {                                                                                              \
        int result = NEXT(name)(lock);                                                             \
        if (was_acquired(result) && process_wraps(STATE_LOCK))                                     \
            locks_push(lock, hold);                                                                \
        return result;                                                                             \
    }

TRY(pthread_mutex_trylock, pthread_mutex_t, HOLD_EXCLUSIVE)
TRY(pthread_rwlock_tryrdlock, pthread_rwlock_t, HOLD_SHARED)
TRY(pthread_rwlock_trywrlock, pthread_rwlock_t, HOLD_EXCLUSIVE)
TRY(pthread_spin_trylock, pthread_spinlock_t, HOLD_EXCLUSIVE)
TRY(mtx_trylock, mtx_t, HOLD_EXCLUSIVE)

/* All but the fast path is in a function of its own, so that path needs next to no stack frame. */
#define ACQUIRE(name, try, busy, hold, may_try, parameters, arguments)                             \
    static int wait_in_##name(WITHOUT_PARENTHESES parameters, int result, struct caller caller);   \
    static int forward_##name parameters;                                                          \
    WRAPPER(int, name, parameters)                                                                 \
    {                                                                                              \
        if (UNLIKELY(!process_wraps(STATE_LOCK)))                                                  \
            return forward_##name arguments;                                                       \
        if (UNLIKELY(!(may_try)))                                                                  \
            return NEXT_IF_KNOWN(name) arguments;                                                  \
        int result = NEXT_IF_KNOWN(try)(lock);                                                     \
        if (UNLIKELY(result != 0))                                                                 \
            return wait_in_##name(WITHOUT_PARENTHESES arguments, result, CALLER());                \
        locks_push(lock, hold);                                                                    \
        return 0;                                                                                  \
    }                                                                                              \
    static NOINLINE int forward_##name parameters                                                  \
    {                                                                                              \
        return NEXT(name) arguments;                                                               \
    }                                                                                              \
    static NOINLINE int wait_in_##name(WITHOUT_PARENTHESES parameters, int result,                 \
                                       struct caller caller)                                       \
    {                                                                                              \
        if (result == ENOTRECOVERABLE)                                                             \
            give_back_unrecoverable(lock);                                                         \
        if (result == (busy)) {                                                                    \
            uint64_t timed = timed_begin_on_object(REQUEST(name, .fd = NO_FD), caller, lock);      \
            result = NEXT(name) arguments;                                                         \
            timed_end_with(timed, was_acquired(result), NULL);                                     \
        }                                                                                          \
        if (was_acquired(result))                                                                  \
            locks_push(lock, hold);                                                                \
        return result;                                                                             \
    }

#define ACQUIRE_UNTIL(name, type, try, busy, hold)                                                 \
    ACQUIRE(name, try, busy, hold, is_valid_limit(CLOCK_REALTIME, limit),                          \
            (type * lock, const struct timespec *limit), (lock, limit))

#define ACQUIRE_BY_CLOCK(name, type, try, hold)                                                    \
    ACQUIRE(name, try, EBUSY, hold, is_valid_limit(clock, limit),                                  \
            (type * lock, clockid_t clock, const struct timespec *limit), (lock, clock, limit))

/* With one thread, libc's lock needs no atomic instruction but its trylock does, and hold times
 * mean nothing. So a free mutex is then left to libc. */
static bool may_be_contended(const pthread_mutex_t *mutex)
{
    return LIKELY(!*glibc.is_single_threaded) || mutex->__data.__lock != 0 ||
           mutex->__data.__kind > PTHREAD_MUTEX_ADAPTIVE_NP; /* shared between processes, say */
}

ACQUIRE(pthread_mutex_lock, pthread_mutex_trylock, EBUSY, HOLD_EXCLUSIVE, may_be_contended(lock),
        (pthread_mutex_t * lock), (lock))
ACQUIRE_UNTIL(pthread_mutex_timedlock, pthread_mutex_t, pthread_mutex_trylock, EBUSY,
              HOLD_EXCLUSIVE)
ACQUIRE_BY_CLOCK(pthread_mutex_clocklock, pthread_mutex_t, pthread_mutex_trylock, HOLD_EXCLUSIVE)

ACQUIRE(pthread_rwlock_rdlock, pthread_rwlock_tryrdlock, EBUSY, HOLD_SHARED, true,
        (pthread_rwlock_t * lock), (lock))
ACQUIRE_UNTIL(pthread_rwlock_timedrdlock, pthread_rwlock_t, pthread_rwlock_tryrdlock, EBUSY,
              HOLD_SHARED)
ACQUIRE_BY_CLOCK(pthread_rwlock_clockrdlock, pthread_rwlock_t, pthread_rwlock_tryrdlock,
                 HOLD_SHARED)

ACQUIRE(pthread_rwlock_wrlock, pthread_rwlock_trywrlock, EBUSY, HOLD_EXCLUSIVE, true,
        (pthread_rwlock_t * lock), (lock))
ACQUIRE_UNTIL(pthread_rwlock_timedwrlock, pthread_rwlock_t, pthread_rwlock_trywrlock, EBUSY,
              HOLD_EXCLUSIVE)
ACQUIRE_BY_CLOCK(pthread_rwlock_clockwrlock, pthread_rwlock_t, pthread_rwlock_trywrlock,
                 HOLD_EXCLUSIVE)

ACQUIRE(pthread_spin_lock, pthread_spin_trylock, EBUSY, HOLD_EXCLUSIVE, true,
        (pthread_spinlock_t * lock), (lock))

ACQUIRE(mtx_lock, mtx_trylock, thrd_busy, HOLD_EXCLUSIVE, true, (mtx_t * lock), (lock))
ACQUIRE_UNTIL(mtx_timedlock, mtx_t, mtx_trylock, thrd_busy, HOLD_EXCLUSIVE)

#define RELEASE(name, type)                                                                        \
    static int release_slowly_in_##name(type *lock, struct caller caller);                         \
    WRAPPER(int, name, (type * lock))                                                              \
    {                                                                                              \
        /* A lock is noted as held only after the functions have been looked up. */                \
        if (LIKELY(!peers_has_waiters(lock)) &&                                                    \
            (LIKELY(locks_pop_latest(lock)) || (!local.held.count && NEXT_IF_KNOWN(name))))        \
            return NEXT_IF_KNOWN(name)(lock);                                                      \
        return release_slowly_in_##name(lock, CALLER());                                           \
    }                                                                                              \
    static NOINLINE int release_slowly_in_##name(type *lock, struct caller caller)                 \
    {                                                                                              \
        timed_note_release(lock, caller, true);                                                    \
        locks_pop(lock);                                                                           \
        return NEXT(name)(lock);                                                                   \
    }

RELEASE(pthread_mutex_unlock, pthread_mutex_t)
RELEASE(pthread_rwlock_unlock, pthread_rwlock_t)
RELEASE(pthread_spin_unlock, pthread_spinlock_t)
RELEASE(mtx_unlock, mtx_t)

GLIBC_ADDED_TO_LIBPTHREAD_IN(pthread_mutex_clocklock, "2.30");
GLIBC_ADDED_TO_LIBPTHREAD_IN(pthread_rwlock_clockrdlock, "2.30");
GLIBC_ADDED_TO_LIBPTHREAD_IN(pthread_rwlock_clockwrlock, "2.30");
