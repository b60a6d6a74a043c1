#include "lifecycle/threads.h"

#include "base/clock.h"
#include "base/os.h"
#include "base/text.h"
#include "sample/sigprof.h"

#include <limits.h>
#include <string.h>

enum {
    KEYS_WITHOUT_ALLOCATION = 32, /* pthread_setspecific calls calloc for later ones */
};

/* Its destructor ends a thread's recording. */
static pthread_key_t exit_key;
static bool has_exit_key, is_updating_all;
static struct stack_bounds main_bounds;

/* In a forked child, the slot of the thread that forked, whose signal stack is still in use. */
static __thread struct slot *inherited;

extern void *__libc_stack_end; /* NOLINT: glibc's name */

static bool open_slot(struct slot *slot, struct stack_bounds bounds, bool is_new)
{
    if (slot->generation != process.generation) {
        memset(&slot->thread, 0, sizeof slot->thread);
        slot->generation = process.generation;
    }
    if (!thread_open(&slot->thread, slot->launch.routine, bounds, is_new))
        return false;
    slot->self = pthread_self();
    slot->calls = (struct timed_calls){0};
    allocator_begin_thread(&slot->allocator, &slot->thread);
    slot->sampler.dilator = &slot->dilator;
    if (dilation)
        dilator_begin_thread(&slot->dilator, &slot->thread, slot->index);
    STORE(slot->local, &local);
    return pthread_setspecific(exit_key, slot) == 0;
}

static void begin(struct slot *slot, struct stack_bounds bounds, bool is_new)
{
    local_enter_agent(LOCAL_ANY_FRAME);
    /* Recording may only have paused for an exec, and then the thread is adopted later. */
    bool is_recording = process_is_recording();
    local.has_ended = is_recording && !open_slot(slot, bounds, is_new);
    if (!is_recording || local.has_ended) {
        slots_release(slot);
    } else {
        local.slot = slot;
        slots_mark_recording(slot);
    }
    local_leave_agent();
    if (local.slot && sampler_begin_thread(&slot->sampler, slot->index))
        sigprof_begin_thread();
}

void threads_begin_new(struct slot *slot, struct stack_bounds bounds)
{
    local.blocks_sigprof = slot->launch.blocks_sigprof;
    begin(slot, bounds, true);
}

void threads_begin_with_caller(void)
{
    struct slot *slot = inherited ?: has_exit_key ? slots_reserve() : NULL;
    if (slot)
        begin(slot, inherited ? inherited->thread.paths.bounds : main_bounds, inherited);
    inherited = NULL;
}

void threads_adopt_caller(void)
{
    if (!has_exit_key || exit_key >= KEYS_WITHOUT_ALLOCATION)
        return;
    struct slot *slot = slots_reserve();
    local.has_ended = !slot;
    if (slot)
        begin(slot, (struct stack_bounds){0}, false);
}

static void update(struct slot *slot, uint64_t now_ns)
{
    bool is_caller = slot == local.slot;
    bool exists = thread_update_all(&slot->thread, now_ns, is_caller);
    /* A thread that left by a raw system call may have taken its `local` with it. */
    const struct local *counters = __atomic_load_n(&slot->local, __ATOMIC_SEQ_CST);
    if (is_caller ? !local.agent_frame || local.has_ended : counters && exists)
        allocator_copy_totals(&slot->allocator, &slot->thread, is_caller ? &local : counters);
}

static void detach_caller(void)
{
    allocator_end_thread();
    sampler_detach_thread();
    local.slot = NULL;
}

static void end_thread(void *value)
{
    /* Asks to be called again, so that the program's own destructors are part of the thread. */
    static __thread unsigned char rounds;
    if (++rounds < PTHREAD_DESTRUCTOR_ITERATIONS && pthread_setspecific(exit_key, value) == 0)
        return;

    struct slot *slot = local.slot;
    local.has_ended = true;
    local_enter_agent(LOCAL_ANY_FRAME);
    if (slot && process_is_recording()) {
        timed_calls_abandon(&slot->calls, &slot->thread);
        if (dilation)
            dilator_pay(&slot->dilator, &slot->thread);
        update(slot, clock_now());
        STORE(slot->thread.record->ended, true);
    }
    detach_caller();
    if (!slot || !process.flags->owns_dump)
        return;

    /* Another thread may be reading `local`, which is about to be unmapped. */
    __atomic_store_n(&slot->local, NULL, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&is_updating_all, __ATOMIC_SEQ_CST))
        OS_CALL(SYS_sched_yield);
    if (sampler_end_thread(&slot->sampler))
        slots_release(slot);
}

void threads_start(void)
{
    enum {
        MAX_TRUSTED_STACK = 64 << 20
    };
    has_exit_key = pthread_key_create(&exit_key, end_thread) == 0;
    main_bounds.high = (uintptr_t)__libc_stack_end;
    main_bounds.low = main_bounds.high - min(os_limit(RLIMIT_STACK), MAX_TRUSTED_STACK);
}

void threads_forget_all(void)
{
    inherited = local.slot;
    detach_caller();
    local.call_frame = 0;
    local.has_vforked = false;
    local.held.count = 0; /* a child often makes its locks anew, rather than release them */
    is_updating_all = false;
    thread_forget_records();
    slots_release_all_but(inherited);
}

bool threads_update_all(uint64_t now_ns)
{
    __atomic_store_n(&is_updating_all, true, __ATOMIC_SEQ_CST);
    FOR_EACH_SLOT (slot)
        update(slot, now_ns);
    STORE(is_updating_all, false);
    /* A signal handler may return into the wrapper that it interrupted. */
    return !local.call_frame && !local.agent_frame && slots_are_all_free_but(local.slot);
}

void threads_stop_sampling(void)
{
    sampler_stop_for_good();
    FOR_EACH_SLOT (slot)
        sampler_delete_timer(&slot->sampler);
}

void threads_give_up_sigprof(void)
{
    if (!sigprof_is_virtual())
        return;
    if (process_is_recording())
        dump_set_flag(DUMP_SIGPROF_TAKEN);
    threads_stop_sampling();
    sigprof_uninstall();
}

void threads_avoid_counter(void)
{
    clock_avoid_counter();
    if (local.slot)
        local.slot->thread.clock = (struct fast_clock){0};
}

void threads_rename(pthread_t which, const char *name)
{
    FOR_EACH_SLOT (slot) {
        if (slot->self == which && process_is_recording()) {
            struct text text = TEXT_IN(slot->thread.record->name);
            text_add_bytes(&text, name, strnlen(name, text.size - 1));
        }
    }
}
