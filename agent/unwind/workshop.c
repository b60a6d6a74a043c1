#include "unwind/workshop.h"

#include "base/os.h"
#include "record/local.h"

#include <errno.h>

enum {
    STACK_SIZE = 256 << 10,
    STACK_MARGIN = 64 << 10,
};

static char *stack;
static struct latch door;
static __thread bool held_for_fork;

bool workshop_start(void)
{
    return (stack = os_map_private(STACK_SIZE));
}

/* A job takes some microseconds. One that takes longer has been descheduled, perhaps in favour
 * of this very thread. Once one thread has lost patience with it, no other waits for it. */
static bool enter_within(uint64_t patience_ns)
{
    static unsigned visits, overstayed;
    for (uint64_t deadline = os_now() + patience_ns; !latch_try(&door);) {
        unsigned visit = LOAD(visits);
        if (os_now() > deadline)
            STORE(overstayed, visit);
        if (LOAD(overstayed) == visit)
            return false;
        OS_CALL(SYS_sched_yield);
    }
    ADD(visits, 1);
    return true;
}

bool workshop_run(void (*job)(void *), void *argument)
{
    if (!stack)
        return false;
    uint64_t mask = os_block_signals();
    bool entered = enter_within(MILLISECOND);
    if (entered) {
        /* libunwind's mutexes pass through the wrappers, and this may have interrupted one. */
        int saved_errno = errno;
        struct held_locks saved_locks = local.held;
        arch_call_on_stack(argument, job, stack + STACK_SIZE);
        local.held = saved_locks;
        errno = saved_errno;
        latch_open(&door);
    }
    os_restore_signals(mask);
    return entered;
}

static uintptr_t room_left(void)
{
    return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack;
}

bool workshop_is_here(void)
{
    return room_left() < STACK_SIZE;
}

bool workshop_is_nearly_full(void)
{
    return room_left() < STACK_MARGIN;
}

void workshop_before_fork(void)
{
    held_for_fork = enter_within(10 * MILLISECOND);
}

void workshop_after_fork(void)
{
    if (held_for_fork)
        latch_open(&door);
}
