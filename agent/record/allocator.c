#include "record/allocator.h"

#include "base/os.h"
#include "record/sites.h"

#include <dlfcn.h>

enum {
    LONGEST_PROBE_PERIOD = 1 << 14,
    LONGEST_WALK_PERIOD = 256,
    /* A busy thread's first walks come sooner, so that a short run has enough of them. */
    BUSY_PROBE_PERIOD = 32,
    EARLY_WALKS = 400,
    EARLY_WALK_HASTE = 16,
};

static const uint64_t probe_interval_ns = 200 * MICROSECOND;
static const uint64_t walk_interval_ns = 16 * MILLISECOND;

/* Less than a trip through the scheduler takes. */
static const uint64_t slow_call_ns = 2 * MICROSECOND;

void allocator_begin_thread(struct thread *thread)
{
    const uint64_t counts[] = {thread->record->allocations, thread->record->frees};
    for (size_t i = 0; i < LENGTH(counts); i++)
        thread->allocator.streams[i] = (struct allocator_stream){.count_at_next_probe = counts[i],
                                                                 .count_at_last_probe = counts[i],
                                                                 .count_at_last_walk = counts[i]};
    local.allocated_bytes = thread->record->allocated_bytes;
}

void allocator_end_thread(void)
{
    local.calls_to_probe[false] = local.calls_to_probe[true] = 0;
}

static uint64_t count_so_far(const struct thread *thread, const struct local *its, bool is_free)
{
    int64_t left = its->calls_to_probe[is_free];
    return thread->allocator.streams[is_free].count_at_next_probe - (left > 0 ? (uint64_t)left : 0);
}

void allocator_copy_totals(struct thread *thread, const struct local *its)
{
    thread->record->allocations = count_so_far(thread, its, false);
    thread->record->frees = count_so_far(thread, its, true);
    thread->record->allocated_bytes = its->allocated_bytes;
}

static void place_calls(struct thread *thread, enum call call, uint64_t count)
{
    struct dump_calls_key key = {.site = sites_key(thread, STATE_ALLOCATOR, paths_walk(thread)),
                                 .call = calls_name_in_dump(call)};
    struct dump_calls *site = sites_find_calls(&key);
    if (site) {
        site->count += count;
        site->walked++;
    }
}

struct probe allocator_enter(enum call call, uintptr_t frame, size_t size, bool is_free)
{
    /* A thread's last frees come after its destructors, too late to adopt it. */
    struct thread *thread = process_wraps(STATE_ALLOCATOR) ? thread_enter(frame, !is_free) : NULL;
    if (!thread)
        return (struct probe){0};
    struct allocator_stream *stream = &thread->allocator.streams[is_free];
    uint64_t count = count_so_far(thread, &local, is_free) + 1, now_ns = os_now();
    struct probe probe = {.calls = count - stream->count_at_last_probe};
    uint32_t gap = pace_next_gap(&stream->probe_pace, &thread->random, now_ns, probe_interval_ns,
                                 LONGEST_PROBE_PERIOD);
    stream->count_at_last_probe = count;
    stream->count_at_next_probe = count + gap;
    local.calls_to_probe[is_free] = gap;
    local.allocated_bytes += size;

    if (stream->probes_to_skip-- == 0) {
        place_calls(thread, call, count - stream->count_at_last_walk);
        allocator_copy_totals(thread, &local);
        stream->count_at_last_walk = count;
        bool hastens =
            stream->probe_pace.period >= BUSY_PROBE_PERIOD && stream->walks < EARLY_WALKS;
        stream->walks += hastens;
        uint64_t interval_ns = walk_interval_ns / (hastens ? EARLY_WALK_HASTE : 1);
        stream->probes_to_skip = pace_next_gap(&stream->walk_pace, &thread->random, now_ns,
                                               interval_ns, LONGEST_WALK_PERIOD);
    }
    local.inside = frame;
    probe.start_ns = os_now();
    thread_leave();
    return probe;
}

void allocator_leave(struct probe probe)
{
    if (!probe.calls)
        return;
    uint64_t ns = os_now() - probe.start_ns;
    if (ns >= slow_call_ns && local.thread && process_is_recording())
        local.thread->record->slow_allocator_ns += ns * probe.calls;
    allocator_leave_quickly();
}

/* Addresses cannot tell: an executable may have a stub that stands for our malloc. */
bool allocator_is_interposed(void)
{
    void *(*allocate)(size_t) = (void *(*)(size_t))dlsym(RTLD_DEFAULT, "malloc");
    void (*release)(void *) = (void (*)(void *))dlsym(RTLD_DEFAULT, "free");
    local.calls_to_probe[false] = 1;
    release(allocate(1));
    bool was_counted = local.calls_to_probe[false] < 1;
    allocator_end_thread();
    return was_counted;
}
