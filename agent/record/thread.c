#include "record/thread.h"

#include "base/clock.h"
#include "base/os.h"
#include "base/text.h"
#include "dump/totals.h"
#include "state/process.h"

#include <string.h>
#include <sys/prctl.h>

enum {
    MAX_SEPARATE_RECORDS = 2048,
    DUMP_BYTES_PER_SEPARATE_RECORD = 16 << 10,
};

static unsigned record_count;

/* Once there are many records, a thread continues that of an earlier one with the same routine,
 * so that churn does not fill the dump. */
static struct dump_thread *choose_record(struct thread *thread, void *routine)
{
    struct spare_record *spares = thread->spare_records, *spare = spares;
    while (spare < &spares[THREAD_SPARE_RECORDS - 1] && spare->record && spare->routine != routine)
        spare++;
    bool are_many = LOAD(record_count) >=
                    min(MAX_SEPARATE_RECORDS, dump_size() / DUMP_BYTES_PER_SEPARATE_RECORD);
    if (are_many && spare->record)
        return spare->record;
    struct dump_thread *record = totals_allocate(sizeof *record, PRIORITY_ESSENTIAL);
    if (record) {
        ADD(record_count, 1);
        *spare = (struct spare_record){routine, record};
    }
    return spare->record;
}

struct schedstat {
    uint64_t runqueue_ns, turns;
};

static struct schedstat read_schedstat(const struct thread *thread, bool is_caller)
{
    char path_buffer[64], figures[64];
    struct text path = TEXT_IN(path_buffer);
    if (thread->tid == process.pid) {
        text_add(&path, "/proc/self"); /* the same file, by a shorter look-up */
    } else if (is_caller) {
        text_add(&path, "/proc/thread-self");
    } else {
        text_add(&path, "/proc/self/task/");
        text_add_number(&path, (uint64_t)thread->tid);
    }
    text_add(&path, "/schedstat");
    os_read_file(path.start, figures, sizeof figures);

    /* Time on a CPU, time waiting for one, and turns on one: all 0 if the kernel keeps none. */
    const char *cursor = figures;
    text_read_number(&cursor, 10);
    uint64_t runqueue_ns = text_read_number(&cursor, 10), turns = text_read_number(&cursor, 10);
    if (!turns && is_caller)
        dump_set_flag(DUMP_NO_SCHEDSTAT);
    return (struct schedstat){runqueue_ns, turns};
}

uint64_t thread_read_runqueue_ns(const struct thread *thread)
{
    return read_schedstat(thread, true).runqueue_ns;
}

bool thread_open(struct thread *thread, void *routine, struct stack_bounds bounds, bool is_new)
{
    struct dump_thread *record = thread->record = choose_record(thread, routine);
    if (!record) {
        ADD(dump->threads_dropped, 1);
        return false;
    }
    if (!thread->ring.buffer)
        ring_writer_init(&thread->ring);
    thread->tid = (int)OS_CALL(SYS_gettid);
    thread->timed_ns = 0;
    thread->clock = (struct fast_clock){0};
    thread->paths.bounds = bounds;
    thread->paths.random += clock_now();
    ops_begin_thread(&thread->ops);
    struct schedstat so_far = is_new ? (struct schedstat){0} : read_schedstat(thread, true);
    thread->runqueue_offset_ns = record->runqueue_ns - so_far.runqueue_ns;
    thread->turns_offset = record->turns - so_far.turns;
    OS_CALL(SYS_prctl, PR_GET_NAME, record->name);

    uint64_t now_ns = clock_now();
    record->earlier_lifetime_ns += record->seen_ns - record->start_ns;
    record->start_ns = record->seen_ns = now_ns;
    record->first_start_ns = record->first_start_ns ?: now_ns;
    record->tid = (uint32_t)thread->tid;
    record->in_call_address = (uintptr_t)&local.call_frame;
    record->held_address = (uintptr_t)&local.held;
    record->count++;
    record->ended = false;
    thread->cpu_offset_ns = record->cpu_ns - os_clock(CLOCK_THREAD_CPUTIME_ID);
    dump_publish(record, DUMP_THREAD);
    return true;
}

void thread_update_cpu(struct thread *thread, uint64_t now_ns, uint64_t cpu_clock_ns)
{
    thread->record->seen_ns = now_ns;
    if (cpu_clock_ns)
        thread->record->cpu_ns = cpu_clock_ns + thread->cpu_offset_ns;
}

/* Reading the figure takes a descriptor for a moment, so it is skipped for a thread that has spent
 * 99% of its life running, or in timed calls. */
void thread_update_runqueue(struct thread *thread, uint64_t now_ns, bool is_caller)
{
    struct dump_thread *record = thread->record;
    uint64_t lifetime_ns = now_ns - record->start_ns;
    uint64_t waiting_ns = record->waiting_since_ns ? now_ns - record->waiting_since_ns : 0;
    if ((thread->timed_ns + waiting_ns) / 99 >= lifetime_ns / 100 ||
        (record->count == 1 && record->cpu_ns / 99 >= lifetime_ns / 100) ||
        lifetime_ns < 200 * MICROSECOND)
        return;
    struct schedstat so_far = read_schedstat(thread, is_caller);
    if (so_far.turns) {
        record->runqueue_ns = so_far.runqueue_ns + thread->runqueue_offset_ns;
        record->turns = so_far.turns + thread->turns_offset;
    }
}

bool thread_update_all(struct thread *thread, uint64_t now_ns, bool is_caller)
{
    uint64_t cpu_clock_ns =
        os_clock(is_caller ? CLOCK_THREAD_CPUTIME_ID : os_thread_clock(thread->tid));
    thread_update_cpu(thread, now_ns, cpu_clock_ns);
    thread_update_runqueue(thread, now_ns, is_caller);
    if (is_caller)
        OS_CALL(SYS_prctl, PR_GET_NAME, thread->record->name);
    return cpu_clock_ns;
}

void thread_forget_records(void)
{
    record_count = 0;
}
