#include "record/thread.h"

#include "base/os.h"
#include "base/text.h"
#include "record/allocator.h"
#include "record/signal_stack.h"
#include "record/slots.h"
#include "record/thread_record.h"
#include "unwind/workshop.h"

#include <string.h>

enum {
    KEYS_WITHOUT_ALLOCATION = 32, /* pthread_setspecific calls calloc for later ones */
};

__thread struct local local;

static pthread_key_t ending_key;
static bool has_ending_key, is_settling_all;
static struct stack_bounds main_bounds;

extern void *__libc_stack_end; /* NOLINT: glibc's name */

static void begin(struct thread *thread, struct stack_bounds bounds, bool is_new_thread)
{
    local.busy = UINTPTR_MAX;
    SIGNAL_FENCE();
    thread->bounds = bounds;
    /* Recording may only have paused for an exec, and then the thread is adopted later. */
    bool is_recording = process_is_recording();
    local.has_ended = is_recording && (!thread_record_open(thread, is_new_thread) ||
                                       pthread_setspecific(ending_key, thread) != 0);
    if (!is_recording || local.has_ended) {
        slots_release(thread);
    } else {
        ops_begin_thread(&thread->ops);
        local.thread = thread;
        slots_mark_recording(thread);
    }
    thread_leave();
    if (local.thread)
        sampler_begin_thread(thread);
}

void thread_begin(struct thread *thread, struct stack_bounds bounds)
{
    local.blocks_sigprof = thread->launch.blocks_sigprof;
    begin(thread, bounds, true);
}

static void end_thread(void *value)
{
    /* Asks to be called again, so that the program's own destructors are part of the thread. */
    static __thread unsigned char rounds;
    if (++rounds < PTHREAD_DESTRUCTOR_ITERATIONS && pthread_setspecific(ending_key, value) == 0)
        return;

    struct thread *thread = local.thread;
    local.busy = UINTPTR_MAX;
    local.has_ended = true;
    SIGNAL_FENCE();
    if (thread && process_is_recording()) {
        waits_abandon(thread);
        thread_record_settle(thread, os_now());
        STORE(thread->record->ended, true);
    }
    allocator_end_thread();
    local.thread = NULL;
    if (!thread || !process.marks->dump_is_ours)
        return;

    /* Another thread may be reading `local`, which is about to be unmapped. */
    __atomic_store_n(&thread->local, NULL, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&is_settling_all, __ATOMIC_SEQ_CST))
        OS_CALL(SYS_sched_yield);
    if (sampler_end_thread(thread))
        slots_release(thread);
}

void threads_start(void)
{
    has_ending_key = pthread_key_create(&ending_key, end_thread) == 0;

    enum {
        LARGEST_TRUSTED_STACK = 64 << 20
    };
    main_bounds.high = (uintptr_t)__libc_stack_end;
    main_bounds.low = main_bounds.high - smaller(os_limit(RLIMIT_STACK), LARGEST_TRUSTED_STACK);
}

/* In a forked child, the memory of the thread that forked, whose signal stack is still in use. */
static __thread struct thread *inherited;

void threads_begin_with_caller(void)
{
    struct thread *thread = inherited ?: has_ending_key ? slots_reserve() : NULL;
    if (thread)
        begin(thread, inherited ? inherited->bounds : main_bounds, inherited);
    inherited = NULL;
}

void threads_forget_all(void)
{
    inherited = local.thread;
    local.thread = NULL;
    local.inside = 0;
    allocator_end_thread();
    is_settling_all = false;
    local.has_vforked = false;
    local.held.count = 0; /* a child often makes its locks anew, rather than release them */
    thread_records_forget_all();
    slots_release_all_but(inherited);
}

bool threads_settle_all(uint64_t now_ns)
{
    bool alone = !local.inside && !local.busy; /* else a handler may return into a wrapper */
    __atomic_store_n(&is_settling_all, true, __ATOMIC_SEQ_CST);
    for (unsigned slot = 0; slot < slots_count(); slot++) {
        struct thread *thread = slots_recording_thread(slot);
        if (thread)
            thread_record_settle(thread, now_ns);
        alone &= slots_is_free(slot) || (thread && thread == local.thread);
    }
    STORE(is_settling_all, false);
    return alone;
}

void threads_stop_sampling(void)
{
    sampler_stop_for_good();
    for (unsigned slot = 0; slot < slots_count(); slot++) {
        struct thread *thread = slots_recording_thread(slot);
        if (thread)
            sampler_delete_timer(&thread->sampler);
    }
}

void threads_rename(pthread_t which, const char *name)
{
    for (unsigned slot = 0; process_is_recording() && slot < slots_count(); slot++) {
        struct thread *thread = slots_recording_thread(slot);
        if (thread && thread->self == which) {
            struct text text = TEXT_IN(thread->record->name);
            text_add_bytes(&text, name, strnlen(name, sizeof thread->record->name - 1));
        }
    }
}

bool thread_is_borrowed(void)
{
    if (local.has_vforked && !process_is_borrowed())
        local.has_vforked = false;
    return local.has_vforked;
}

void thread_leave_by_jump(void)
{
    if (!local.thread || local.has_vforked || !process.marks->dump_is_ours)
        return;
    local.busy = UINTPTR_MAX;
    SIGNAL_FENCE();
    waits_abandon(local.thread);
    thread_leave();
}

/* Whether the frame noted in `mark` is gone. A handler on another stack cannot tell. */
static bool was_left(uintptr_t mark, uintptr_t frame)
{
    return frame >= mark && !workshop_is_here() && !signal_stack_is_in_use();
}

struct thread *thread_enter_slowly(uintptr_t frame, bool may_adopt)
{
    if (local.has_ended || frame < local.inside || frame < local.busy)
        return NULL;
    process_notice_fork();
    if (!process_is_recording() || thread_is_borrowed() ||
        (local.busy && !was_left(local.busy, frame)) ||
        (local.inside && !was_left(local.inside, frame)))
        return NULL;

    /* Threads that libc starts for itself, and those older than the agent, come here first. */
    if (!local.thread && may_adopt && has_ending_key && ending_key < KEYS_WITHOUT_ALLOCATION) {
        struct thread *adopted = slots_reserve();
        local.has_ended = !adopted;
        if (adopted)
            begin(adopted, (struct stack_bounds){0}, false);
    }
    if (local.thread && local.inside) {
        local.busy = frame;
        SIGNAL_FENCE();
        waits_abandon(local.thread);
    }
    return local.thread;
}
