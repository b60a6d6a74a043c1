#include "record/allocator.h"

#include "base/clock.h"
#include "libc/glibc.h"
#include "record/sites.h"

enum {
    MAX_PROBE_PERIOD = 1 << 14,
    MAX_WALK_PERIOD = 256,
    /* Where the allocator is busy enough to matter, the first walks come sooner, so that a short
     * run has enough of them. */
    BUSY_PROBE_PERIOD = 256,
    EARLY_WALKS = 400,
    EARLY_WALK_FACTOR = 16,
};

static const uint64_t probe_interval_ns = 200 * MICROSECOND;
static const uint64_t walk_interval_ns = 16 * MILLISECOND;

/* Less than a trip through the scheduler takes. */
static const uint64_t slow_call_ns = 2 * MICROSECOND;

void allocator_begin_thread(struct allocator *allocator, struct thread *thread)
{
    const uint64_t counts[] = {thread->record->allocations, thread->record->frees};
    *allocator = (struct allocator){.walks.count = thread->record->frees};
    for (size_t i = 0; i < LENGTH(counts); i++)
        allocator->streams[i].count_at_next_probe = allocator->streams[i].count_at_last_probe =
            counts[i];
    allocation_sampler_begin(&allocator->sampler, thread);
}

void allocator_end_thread(void)
{
    local.calls_to_probe[false] = local.calls_to_probe[true] = 0;
}

static uint64_t count_so_far(const struct allocator *allocator, const struct local *counters,
                             bool is_free)
{
    int64_t left = counters->calls_to_probe[is_free];
    return allocator->streams[is_free].count_at_next_probe - (left > 0 ? (uint64_t)left : 0);
}

void allocator_copy_totals(const struct allocator *allocator, struct thread *thread,
                           const struct local *counters)
{
    uint64_t allocations = count_so_far(allocator, counters, false),
             weight = allocation_sampler_weight(&allocator->sampler, counters);
    thread->record->allocations = allocations;
    thread->record->frees = count_so_far(allocator, counters, true);
    thread->record->allocated_bytes = weight - min(allocations * ALLOCATION_WEIGHT, weight);
}

static void walk_free(struct allocator *allocator, struct thread *thread, enum call call)
{
    const struct allocator_stream *frees = &allocator->streams[true];
    __typeof__(allocator->walks) *walks = &allocator->walks;
    struct dump_calls *site = sites_find_allocator_calls(thread, call);
    if (site) {
        site->count += frees->count_at_last_probe - walks->count;
        site->walked++;
    }
    bool is_early = frees->probe_period >= BUSY_PROBE_PERIOD && walks->early < EARLY_WALKS;
    walks->early += is_early;
    walks->probes_to_skip =
        throttle_next_gap(&walks->period, &thread->paths.random, frees->last_probe_ns - walks->ns,
                          walk_interval_ns / (is_early ? EARLY_WALK_FACTOR : 1), MAX_WALK_PERIOD);
    walks->count = frees->count_at_last_probe;
    walks->ns = frees->last_probe_ns;
}

struct probe allocator_begin_probe(struct allocator *allocator, struct thread *thread,
                                   enum call call, uintptr_t frame, bool is_free)
{
    struct allocator_stream *stream = &allocator->streams[is_free];
    uint64_t count = count_so_far(allocator, &local, is_free) + 1,
             now_ns = fast_clock_now(&thread->clock);
    struct probe probe = {.calls = max(count - stream->count_at_last_probe, 1)};
    uint16_t gap =
        throttle_next_gap(&stream->probe_period, &thread->paths.random,
                          now_ns - stream->last_probe_ns, probe_interval_ns, MAX_PROBE_PERIOD);
    stream->last_probe_ns = now_ns;
    stream->count_at_last_probe = count;
    stream->count_at_next_probe = count + gap;
    local.calls_to_probe[is_free] = gap + 1;

    if (!is_free)
        allocation_sampler_keep_pace(&allocator->sampler, thread, now_ns);
    else if (allocator->walks.probes_to_skip-- == 0)
        walk_free(allocator, thread, call);
    allocator_copy_totals(allocator, thread, &local);
    local.call_frame = frame;
    probe.start_ns = fast_clock_now(&thread->clock);
    local_leave_agent();
    return probe;
}

void allocator_end_probe(struct thread *thread, struct probe probe)
{
    local_enter_agent(local.call_frame);
    uint64_t ns = max(fast_clock_now(&thread->clock), probe.start_ns) - probe.start_ns;
    if (ns >= slow_call_ns && process_is_recording())
        thread->record->slow_allocator_ns += ns * probe.calls;
    local_leave_agent();
}

/* By trying it. Comparing addresses would not do: an executable may have a PLT stub for malloc. */
bool allocator_is_interposed(void)
{
    void *(*allocate)(size_t) = (void *(*)(size_t))dlsym(RTLD_DEFAULT, "malloc");
    void (*release)(void *) = (void (*)(void *))dlsym(RTLD_DEFAULT, "free");
    local.calls_to_probe[false] = 1;
    local.weight_to_sample = INT64_MAX;
    release(allocate(1));
    bool was_counted = local.calls_to_probe[false] < 1;
    allocator_end_thread();
    return was_counted;
}
