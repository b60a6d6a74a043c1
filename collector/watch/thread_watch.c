#include "watch/thread_watch.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    LINE_BYTES = 256,
    MOST_PLACES = 1024,
    /* A thread that has long been in one wait is looked at less often. */
    BACK_OFF_DIVISOR = 8,
    LONGEST_BACK_OFF_NS = 500000000,
};

/* How old the list of mappings may be: always, and when a walk fails. */
static const double oldest_mappings = 1, oldest_failing_mappings = 0.05;

struct thread_watch *thread_watch_create(const volatile struct dump_thread *record, dump_ref ref)
{
    struct thread_watch watch = {.record = record, .ref = ref, .files = {-1, -1, -1}};
    return g_memdup2(&watch, sizeof watch);
}

static void forget_thread(struct thread_watch *watch)
{
    for (unsigned i = 0; i < PROC_FILES; i++)
        fd_close(&watch->files[i]);
    g_clear_pointer(&watch->sites, g_hash_table_unref);
    watch->tid = watch->site = 0;
}

void thread_watch_destroy(void *watch)
{
    forget_thread(watch);
    g_free(watch);
}

/* `text` is empty if it fails. */
static bool read_file(struct thread_watch *watch, const struct watched_process *process,
                      enum proc_file file, char *text, size_t size)
{
    static const char *const names[] = {"syscall", "wchan", "schedstat"};
    if (watch->files[file] < 0) {
        g_autofree char *path =
            g_strdup_printf("/proc/%u/task/%u/%s", process->image.pid, watch->tid, names[file]);
        watch->files[file] = open(path, O_RDONLY | O_CLOEXEC);
    }
    ssize_t length = watch->files[file] < 0 ? -1 : pread(watch->files[file], text, size - 1, 0);
    text[MAX(length, 0)] = '\0';
    return length >= 0;
}

static void count_until(struct thread_watch *watch, struct watched_process *process,
                        uint64_t until_ns, struct tick tick, bool is_new_wait)
{
    if (!watch->site || until_ns <= watch->counted_until_ns)
        return;
    uint64_t ns = until_ns - watch->counted_until_ns;
    watch_image_add(&process->image,
                    (struct dump_blocked_samples){.site = watch->site,
                                                  .start_ns = watch->counted_until_ns,
                                                  .ns = ns,
                                                  .count = (uint32_t)MAX(ns / tick.length_ns, 1),
                                                  .waits = is_new_wait});
    watch->counted_until_ns = until_ns;
}

/* It woke at some time in the ticks that were skipped, so half of those count. */
static void end_wait(struct thread_watch *watch, struct watched_process *process, struct tick tick)
{
    count_until(watch, process, (watch->counted_until_ns + tick.now_ns - tick.length_ns) / 2, tick,
                false);
    watch->site = 0;
}

static bool has_not_run(struct thread_watch *watch, const struct watched_process *process)
{
    char schedstat[sizeof watch->schedstat];
    read_file(watch, process, PROC_SCHEDSTAT, schedstat, sizeof schedstat);
    /* A kernel that keeps no such figures gives zeros. */
    return schedstat[0] > '0' && strcmp(schedstat, watch->schedstat) == 0;
}

static bool stays_in_wait(struct thread_watch *watch, struct watched_process *process,
                          struct tick tick)
{
    uint64_t blocked_ns = watch->counted_until_ns - watch->blocked_since_ns;
    if (tick.now_ns - watch->counted_until_ns <
        MIN(blocked_ns / BACK_OFF_DIVISOR, LONGEST_BACK_OFF_NS))
        return true;
    if (!has_not_run(watch, process))
        return false;
    count_until(watch, process, tick.now_ns, tick, false);
    return true;
}

/* Returns false if the walk may have failed for lack of a library that has just been loaded. */
static bool look(struct sighting *sighting, struct thread_watch *watch,
                 struct watched_process *process, const struct blocked_call *call)
{
    struct snapshot snapshot;
    snapshot_init(&snapshot, &process->space);
    unwind_blocked(&sighting->stack, call, &snapshot);
    bool is_fresh = address_space_refresh(
        &process->space, sighting->stack.reached_root ? oldest_mappings : oldest_failing_mappings);
    if (is_fresh)
        unwind_blocked(&sighting->stack, call, &snapshot);
    uint64_t in_call = 0;
    snapshot_read(&snapshot, watch->record->in_call_address, &in_call, sizeof in_call);
    if (!snapshot_read(&snapshot, watch->record->held_address, &sighting->held,
                       sizeof sighting->held))
        sighting->held.count = 0;
    char wchan[LINE_BYTES];
    read_file(watch, process, PROC_WCHAN, wchan, sizeof wchan);
    sighting->thread = watch->ref;
    sighting->wait = blocked_call_describe(call, wchan, &snapshot);
    /* Of the wrapped calls, only the allocator's are not timed. */
    if (in_call)
        sighting->wait.state = STATE_ALLOCATOR;
    return is_fresh || sighting->stack.reached_root;
}

/* A short wait can end while its stack is being read, and leaving those out would lose every busy
 * lock. Such a sample goes to the site that was last confirmed with the same stack pointer and pc,
 * or failing that to its own, if its stack still made sense. */
static dump_ref find_site(struct thread_watch *watch, struct watched_process *process,
                          const char *line, const struct blocked_call *call)
{
    struct sighting sighting;
    char line_after[LINE_BYTES];
    bool is_final = look(&sighting, watch, process, call);
    read_file(watch, process, PROC_SCHEDSTAT, watch->schedstat, sizeof watch->schedstat);
    read_file(watch, process, PROC_SYSCALL, line_after, sizeof line_after);
    bool is_confirmed = strcmp(line, line_after) == 0 && !watch->record->waiting_since_ns;

    watch->sites = watch->sites ?: g_hash_table_new(NULL, NULL);
    void *place = GSIZE_TO_POINTER(call->sp ^ call->pc << 16);
    if (!is_confirmed || !is_final)
        watch->schedstat[0] = '\0'; /* so it is looked at again */
    if (!is_confirmed) {
        dump_ref known = GPOINTER_TO_UINT(g_hash_table_lookup(watch->sites, place));
        return known || !sighting.stack.reached_root ? known
                                                     : watch_image_site(&process->image, &sighting);
    }
    if (g_hash_table_size(watch->sites) == MOST_PLACES)
        g_hash_table_remove_all(watch->sites);
    dump_ref site = watch_image_site(&process->image, &sighting);
    g_hash_table_insert(watch->sites, place, GUINT_TO_POINTER(site));
    return site;
}

bool thread_watch_sample(struct thread_watch *watch, struct watched_process *process,
                         struct tick tick)
{
    const volatile struct dump_thread *record = watch->record;
    bool is_another = record->ended || record->tid != watch->tid;
    if (watch->site && !is_another && !record->waiting_since_ns &&
        stays_in_wait(watch, process, tick))
        return true;
    end_wait(watch, process, tick);
    if (is_another && watch->tid)
        forget_thread(watch);
    if (record->ended || record->waiting_since_ns)
        return true;

    char line[LINE_BYTES];
    struct blocked_call call;
    watch->tid = record->tid;
    uint64_t seen_ns = record->seen_ns;
    if (!read_file(watch, process, PROC_SYSCALL, line, sizeof line))
        return false;
    /* A timed call may have begun meanwhile, and even have ended. */
    if (!blocked_call_parse(line, &call) || record->waiting_since_ns || record->seen_ns != seen_ns)
        return true;
    if (!process->space.mappings &&
        !address_space_open(&process->space, (int)process->image.pid, process->dump_name))
        return false;
    watch->site = find_site(watch, process, line, &call);
    watch->blocked_since_ns = watch->counted_until_ns = tick.now_ns - tick.length_ns;
    count_until(watch, process, tick.now_ns, tick, true);
    return true;
}

void thread_watch_finish(struct thread_watch *watch, struct watched_process *process,
                         struct tick tick)
{
    /* A worker that sleeps until its process exits shows no sign of having woken. */
    count_until(watch, process, tick.now_ns, tick, false);
    watch->site = 0;
}
