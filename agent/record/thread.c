#include "record/thread.h"

#include "base/os.h"
#include "base/text.h"
#include "dump/totals.h"
#include "record/allocator.h"
#include "record/signal_stack.h"
#include "record/sigprof.h"
#include "unwind/workshop.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

enum {
    MOST_THREADS = 32768,
    MOST_SEPARATE_RECORDS = 2048,
    DUMP_BYTES_PER_SEPARATE_RECORD = 16 << 10,
    KEYS_WITHOUT_ALLOCATION = 32, /* pthread_setspecific calls calloc for later ones */
};

enum slot_use {
    SLOT_FREE,
    SLOT_RESERVED,
    SLOT_RECORDING
};

__thread struct local local;

static struct {
    unsigned count;
    uint8_t use[MOST_THREADS];
    struct thread *memory[MOST_THREADS];
} slots;

static pthread_key_t ending_key;
static bool has_ending_key, is_settling_all;
static unsigned record_count;
static struct stack_bounds main_bounds;

extern void *__libc_stack_end; /* NOLINT: glibc's name */

static struct thread *map_thread(unsigned slot)
{
    char *guard =
        os_map_private(OS_LARGEST_PAGE + THREAD_SIGNAL_STACK_SIZE + sizeof(struct thread));
    if (!guard)
        return NULL;
    OS_CALL(SYS_mprotect, guard, OS_LARGEST_PAGE, PROT_NONE);
    struct thread *thread = (void *)(guard + OS_LARGEST_PAGE + THREAD_SIGNAL_STACK_SIZE);
    thread->slot = slot;
    thread->random = slot + os_now();
    thread->generation = process.generation;
    return thread;
}

struct thread *thread_reserve(void)
{
    for (unsigned slot = 0; slot < MOST_THREADS; slot++) {
        uint8_t free_slot = SLOT_FREE;
        if (LOAD(slots.use[slot]) != SLOT_FREE ||
            !SWAP_IF(slots.use[slot], &free_slot, SLOT_RESERVED))
            continue;
        if (!slots.memory[slot] && !(slots.memory[slot] = map_thread(slot))) {
            STORE(slots.use[slot], SLOT_FREE);
            break;
        }
        for (unsigned count = LOAD(slots.count); count <= slot;)
            SWAP_IF(slots.count, &count, slot + 1);
        slots.memory[slot]->launch = (struct launch){0};
        return slots.memory[slot];
    }
    ADD(dump->threads_dropped, 1);
    return NULL;
}

void thread_release(struct thread *thread)
{
    STORE(slots.use[thread->slot], SLOT_FREE);
}

static struct thread *recording_thread(unsigned slot)
{
    return LOAD(slots.use[slot]) == SLOT_RECORDING ? slots.memory[slot] : NULL;
}

/* Once there are many records, a thread continues that of an earlier one with the same routine,
 * so that churn does not fill the dump. */
static struct dump_thread *choose_record(struct thread *thread)
{
    struct spare_record *spares = thread->spare_records, *spare = spares;
    while (spare < &spares[THREAD_SPARE_RECORDS - 1] && spare->record &&
           spare->routine != thread->launch.routine)
        spare++;
    bool are_many = LOAD(record_count) >=
                    smaller(MOST_SEPARATE_RECORDS, dump_size() / DUMP_BYTES_PER_SEPARATE_RECORD);
    if (are_many && spare->record)
        return spare->record;
    struct dump_thread *record = totals_allocate(sizeof *record, NEED_ESSENTIAL);
    if (record) {
        ADD(record_count, 1);
        *spare = (struct spare_record){thread->launch.routine, record};
    }
    return spare->record;
}

static void read_task_file(int tid, const char *name, char *contents, size_t size)
{
    char buffer[64];
    struct text path = TEXT_IN(buffer);
    if (local.thread && local.thread->tid == tid) {
        text_add(&path, "/proc/thread-self");
    } else {
        text_add(&path, "/proc/self/task/");
        text_add_number(&path, (uint64_t)tid);
    }
    text_add(&path, name);
    os_read_file(path.start, contents, size);
}

static uint64_t read_runqueue_ns(int tid)
{
    char figures[64];
    const char *cursor = figures;
    read_task_file(tid, "/schedstat", figures, sizeof figures);
    text_read_number(&cursor, 10);
    return text_read_number(&cursor, 10);
}

static bool open_record(struct thread *thread, bool is_new_thread)
{
    if (thread->generation != process.generation) {
        memset(&thread->generation, 0, sizeof *thread - offsetof(struct thread, generation));
        thread->generation = process.generation;
    }
    struct dump_thread *record = thread->record = choose_record(thread);
    if (!record) {
        ADD(dump->threads_dropped, 1);
        return false;
    }
    if (!thread->ring.buffer)
        ring_writer_init(&thread->ring);
    thread->tid = (int)OS_CALL(SYS_gettid);
    thread->self = pthread_self();
    thread->wait = (struct wait_state){0};
    STORE(thread->local, &local);
    allocator_begin_thread(thread);
    thread->runqueue_offset_ns =
        record->runqueue_ns - (is_new_thread ? 0 : read_runqueue_ns(thread->tid));
    OS_CALL(SYS_prctl, PR_GET_NAME, record->name);

    uint64_t now_ns = os_now();
    record->earlier_lifetime_ns += record->seen_ns - record->start_ns;
    record->start_ns = record->seen_ns = now_ns;
    record->first_start_ns = record->first_start_ns ?: now_ns;
    record->tid = (uint32_t)thread->tid;
    record->count++;
    record->ended = false;
    thread->cpu_offset_ns = record->cpu_ns - os_clock(CLOCK_THREAD_CPUTIME_ID);
    dump_publish(record, DUMP_THREAD);
    return true;
}

static void begin(struct thread *thread, struct stack_bounds bounds, bool is_new_thread)
{
    local.busy = UINTPTR_MAX;
    SIGNAL_FENCE();
    thread->bounds = bounds;
    local.has_ended = !process_is_recording() || !open_record(thread, is_new_thread) ||
                      pthread_setspecific(ending_key, thread) != 0;
    if (local.has_ended) {
        thread_release(thread);
    } else {
        ops_begin_thread(&thread->ops);
        local.thread = thread;
        STORE(slots.use[thread->slot], SLOT_RECORDING);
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

void thread_update(struct thread *thread, uint64_t now_ns, uint64_t cpu_clock_ns)
{
    thread->record->seen_ns = now_ns;
    if (cpu_clock_ns)
        thread->record->cpu_ns = cpu_clock_ns + thread->cpu_offset_ns;
    /* A thread that left by a raw system call may have taken its `local` with it. */
    const struct local *its = __atomic_load_n(&thread->local, __ATOMIC_SEQ_CST);
    if (its == &local ? !local.busy || local.has_ended : its && cpu_clock_ns)
        allocator_copy_totals(thread, its);
}

/* It takes a descriptor for a moment, so only if the figure has something to explain. */
void thread_update_runqueue(struct thread *thread, uint64_t now_ns)
{
    struct dump_thread *record = thread->record;
    uint64_t lifetime_ns = now_ns - record->start_ns;
    uint64_t waiting_ns = record->waiting_since_ns ? now_ns - record->waiting_since_ns : 0;
    if ((thread->wait.total_ns + waiting_ns) / 99 >= lifetime_ns / 100 ||
        (record->count == 1 && record->cpu_ns / 99 >= lifetime_ns / 100) ||
        lifetime_ns < 200 * MICROSECOND)
        return;
    uint64_t runqueue_ns = read_runqueue_ns(thread->tid);
    if (runqueue_ns)
        record->runqueue_ns = runqueue_ns + thread->runqueue_offset_ns;
}

static void settle(struct thread *thread, uint64_t now_ns)
{
    bool is_caller = thread == local.thread;
    thread_update(thread, now_ns,
                  os_clock(is_caller ? CLOCK_THREAD_CPUTIME_ID : os_thread_clock(thread->tid)));
    thread_update_runqueue(thread, now_ns);
    if (is_caller)
        OS_CALL(SYS_prctl, PR_GET_NAME, thread->record->name);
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
        settle(thread, os_now());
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
        thread_release(thread);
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
    struct thread *thread = inherited ?: has_ending_key ? thread_reserve() : NULL;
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
    record_count = 0;
    memset(slots.use, SLOT_FREE, slots.count);
    if (inherited)
        slots.use[inherited->slot] = SLOT_RESERVED;
}

bool threads_settle_all(uint64_t now_ns)
{
    bool alone = !local.inside && !local.busy; /* else a handler may return into a wrapper */
    __atomic_store_n(&is_settling_all, true, __ATOMIC_SEQ_CST);
    for (unsigned slot = 0; slot < LOAD(slots.count); slot++) {
        struct thread *thread = recording_thread(slot);
        if (thread)
            settle(thread, now_ns);
        alone &= LOAD(slots.use[slot]) == SLOT_FREE || (thread && thread == local.thread);
    }
    STORE(is_settling_all, false);
    return alone;
}

void threads_stop_sampling(void)
{
    sampler_stop_for_good();
    for (unsigned slot = 0; slot < LOAD(slots.count); slot++)
        if (recording_thread(slot))
            sampler_delete_timer(&slots.memory[slot]->sampler);
}

void threads_rename(pthread_t which, const char *name)
{
    for (unsigned slot = 0; process_is_recording() && slot < LOAD(slots.count); slot++) {
        struct thread *thread = recording_thread(slot);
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
        struct thread *adopted = thread_reserve();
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
