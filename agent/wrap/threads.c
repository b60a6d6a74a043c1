/* New threads start in the agent, which then calls the program's routine. */
#include "lifecycle/threads.h"
#include "libc/next.h"
#include "lifecycle/recording.h"

#include <threads.h>

enum {
    DESCRIPTOR_ROOM = 4096
};

static struct slot *reserve_slot(void *routine, void *argument, const pthread_attr_t *attributes)
{
    recording_notice_fork();
    struct slot *slot = process_is_recording() ? slots_reserve() : NULL;
    if (!slot)
        return NULL;
    slot->launch = (struct launch){routine, argument, 0, local.blocks_sigprof};

    pthread_attr_t defaults;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(attributes ?: &defaults, &slot->launch.stack_size);
    pthread_attr_destroy(&defaults);
    sigset_t own_mask;
    if (attributes && glibc.get_thread_mask && glibc.get_thread_mask(attributes, &own_mask) == 0)
        slot->launch.blocks_sigprof = false; /* it starts with that mask, for real */
    return slot;
}

static NOINLINE struct launch begin_thread(struct slot *slot)
{
    /* libc puts its descriptor of the thread at the top of the stack, and inside its size. */
    struct launch launch = slot->launch;
    uintptr_t high = (uintptr_t)pthread_self();
    struct stack_bounds bounds = {high - launch.stack_size + DESCRIPTOR_ROOM, high};
    bool is_as_expected = stack_bounds_hold(bounds, (uintptr_t)&launch);
    threads_begin_new(slot, is_as_expected ? bounds : (struct stack_bounds){0});
    return launch;
}

static void *run_posix_thread(void *slot)
{
    struct launch launch = begin_thread(slot);
    return ((void *(*)(void *))launch.routine)(launch.argument);
}

static int run_c11_thread(void *slot)
{
    struct launch launch = begin_thread(slot);
    return ((thrd_start_t)launch.routine)(launch.argument);
}

WRAPPER(int, pthread_create,
        (pthread_t * handle, const pthread_attr_t *attributes, void *(*routine)(void *),
         void *argument))
{
    struct slot *slot = reserve_slot((void *)routine, argument, attributes);
    if (!slot)
        return NEXT(pthread_create)(handle, attributes, routine, argument);
    int error = NEXT(pthread_create)(handle, attributes, run_posix_thread, slot);
    if (error)
        slots_release(slot);
    return error;
}

WRAPPER(int, thrd_create, (thrd_t * handle, thrd_start_t routine, void *argument))
{
    struct slot *slot = reserve_slot((void *)routine, argument, NULL);
    if (!slot)
        return NEXT(thrd_create)(handle, routine, argument);
    int result = NEXT(thrd_create)(handle, run_c11_thread, slot);
    if (result != thrd_success)
        slots_release(slot);
    return result;
}

WRAPPER(int, pthread_setname_np, (pthread_t handle, const char *name))
{
    int error = NEXT(pthread_setname_np)(handle, name);
    if (!error)
        threads_rename(handle, name);
    return error;
}
