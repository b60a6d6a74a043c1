#include "unwind/scratch_stack.h"

#include "base/clock.h"
#include "base/os.h"
#include "state/local.h"

#include <errno.h>

enum {
    STACK_SIZE = 256 << 10,
    STACK_MARGIN = 64 << 10,
};

static char *stack;
static struct spinlock lock;
static __thread bool held_for_fork;

bool scratch_stack_start(void)
{
    return (stack = os_map_private(STACK_SIZE));
}

/* A job takes some microseconds. One that takes longer has been descheduled, perhaps in favour
 * of this very thread. Once one thread has timed out on it, no other waits for it. */
static bool lock_within(uint64_t timeout_ns)
{
    static unsigned jobs, slow_job;
    for (uint64_t deadline = clock_now() + timeout_ns; !spinlock_try(&lock);) {
        unsigned job = LOAD(jobs);
        if (clock_now() > deadline)
            STORE(slow_job, job);
        if (LOAD(slow_job) == job)
            return false;
        OS_CALL(SYS_sched_yield);
    }
    ADD(jobs, 1);
    return true;
}

bool scratch_stack_call(void (*job)(void *), void *argument)
{
    if (!stack)
        return false;
    uint64_t mask = os_block_signals();
    bool is_locked = held_for_fork || lock_within(MILLISECOND); /* a sample may land in fork() */
    if (is_locked) {
        /* libunwind's mutexes pass through the wrappers, and this may have interrupted one. */
        int saved_errno = errno;
        struct held_locks saved_locks = local.held;
        arch_call_on_stack(argument, job, stack + STACK_SIZE);
        local.held = saved_locks;
        errno = saved_errno;
        if (!held_for_fork)
            spinlock_release(&lock);
    }
    os_restore_signals(mask);
    return is_locked;
}

bool scratch_stack_is_current(void)
{
    return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack < STACK_SIZE;
}

uintptr_t scratch_stack_limit(void)
{
    return (uintptr_t)stack + STACK_MARGIN;
}

void scratch_stack_before_fork(void)
{
    held_for_fork = lock_within(10 * MILLISECOND);
}

void scratch_stack_after_fork(void)
{
    if (__atomic_exchange_n(&held_for_fork, false, __ATOMIC_SEQ_CST))
        spinlock_release(&lock);
}
