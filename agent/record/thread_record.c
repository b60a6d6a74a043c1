#include "record/thread_record.h"

#include "base/os.h"
#include "base/text.h"
#include "dump/totals.h"
#include "record/allocator.h"
#include "record/thread.h"

#include <string.h>
#include <sys/prctl.h>

enum {
    MOST_SEPARATE_RECORDS = 2048,
    DUMP_BYTES_PER_SEPARATE_RECORD = 16 << 10,
};

static unsigned record_count;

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

bool thread_record_open(struct thread *thread, bool is_new_thread)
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

void thread_record_update(struct thread *thread, uint64_t now_ns, uint64_t cpu_clock_ns)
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
void thread_record_update_runqueue(struct thread *thread, uint64_t now_ns)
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

void thread_record_settle(struct thread *thread, uint64_t now_ns)
{
    bool is_caller = thread == local.thread;
    thread_record_update(
        thread, now_ns,
        os_clock(is_caller ? CLOCK_THREAD_CPUTIME_ID : os_thread_clock(thread->tid)));
    thread_record_update_runqueue(thread, now_ns);
    if (is_caller)
        OS_CALL(SYS_prctl, PR_GET_NAME, thread->record->name);
}

void thread_records_forget_all(void)
{
    record_count = 0;
}
