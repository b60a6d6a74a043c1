#include "watch/target.h"

#include "base/each.h"
#include "base/file.h"
#include "input/dump/dump_file.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

enum {
    /* A process fails to answer for a moment as it exits, or as one of its threads does. */
    RETRY_NS = 100000000,
    MOST_FAILURES = 3,
    EXEC_PATIENCE_NS = 1000000000, /* if an exec fails, the dump goes on */
    MOST_RECORDS_A_TICK = 16384,
};

struct target *target_open(const char *path, struct watch_file *file, bool *is_early)
{
    struct dump_header header;
    enum dump_fault fault = dump_file_read_header(path, &header, NULL);
    *is_early = fault == DUMP_FAULT_NO_HEADER;
    if (fault != DUMP_FAULT_NONE || header.status != DUMP_RUNNING)
        return NULL;
    struct stat status;
    AUTO_CLOSE int fd = regular_file_open(path, &status);
    void *dump =
        fd < 0 ? MAP_FAILED : mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, fd, 0);
    if (dump == MAP_FAILED)
        return NULL;
    /* Reading ahead would fill memory with the file's holes. */
    madvise(dump, (size_t)status.st_size, MADV_RANDOM);
    struct target *target = g_new0(struct target, 1);
    target->path = g_strdup(path);
    target->dump = dump;
    target->mapped_bytes = (size_t)status.st_size;
    target->scanned = sizeof header / DUMP_WORD;
    target->threads = g_ptr_array_new_with_free_func(thread_watch_destroy);
    target->process.dump_name = strrchr(target->path, '/') + 1;
    watch_image_init(&target->process.image, file, &header);
    return target;
}

void target_close(struct target *target, struct tick tick)
{
    tick.now_ns = MIN(tick.now_ns, target->dump->end_ns ?: UINT64_MAX);
    FOR_EACH (struct thread_watch, thread, target->threads)
        thread_watch_finish(thread, &target->process, tick);
    watch_image_deinit(&target->process.image);
    address_space_close(&target->process.space);
    g_ptr_array_unref(target->threads);
    munmap((void *)target->dump, target->mapped_bytes);
    g_free(target->path);
    g_free(target);
}

/* A record gets its tag last, so one that may yet become a thread's is watched in case. */
static void find_new_threads(struct target *target)
{
    const uint32_t thread_words =
        dump_head_words(dump_head(DUMP_THREAD, sizeof(struct dump_thread)));
    size_t top = MIN(target->dump->top, target->mapped_bytes / DUMP_WORD);
    for (unsigned count = 0; target->scanned < top && count < MOST_RECORDS_A_TICK; count++) {
        const volatile struct dump_thread *record =
            (const volatile void *)((const volatile uint64_t *)target->dump + target->scanned);
        uint32_t head = record->head, words = dump_head_words(head);
        if (!words || words > top - target->scanned)
            return;
        if (words == thread_words &&
            (dump_head_tag(head) == DUMP_THREAD || dump_head_tag(head) == DUMP_UNFINISHED))
            g_ptr_array_add(target->threads, thread_watch_create(record, target->scanned));
        target->scanned += words;
    }
}

static bool is_gone(int error)
{
    return error == ESRCH || error == ENOENT;
}

/* Returns 0, or the errno for which a thread could not be looked at. */
static int sample_threads(struct target *target, struct tick tick)
{
    int error = 0;
    bool has_answered = false;
    FOR_EACH (struct thread_watch, thread, target->threads) {
        if (dump_head_tag(thread->record->head) != DUMP_THREAD)
            continue;
        if (thread_watch_sample(thread, &target->process, tick))
            has_answered |= !thread->record->ended;
        else if (!error || is_gone(error))
            error = errno;
    }
    return has_answered && is_gone(error) ? 0 : error;
}

bool target_sample(struct target *target, struct tick tick)
{
    if (target->dump->status != DUMP_RUNNING)
        return target->dump->status == DUMP_EXECUTED &&
               tick.now_ns < target->dump->end_ns + EXEC_PATIENCE_NS;
    if (tick.now_ns < target->next_try_ns)
        return true;
    find_new_threads(target);
    int error = sample_threads(target, tick);
    if (!error) {
        target->failures = 0;
        return true;
    }
    target->next_try_ns = tick.now_ns + RETRY_NS;
    if (++target->failures < MOST_FAILURES)
        return true;
    target->error = dump_file_is_live(target->path) ? error : 0;
    return false;
}

bool target_exists(const struct target *target)
{
    return kill((pid_t)target->process.image.pid, 0) == 0 || errno != ESRCH ||
           dump_file_is_live(target->path);
}
