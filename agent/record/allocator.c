#include "record/allocator.h"

#include "base/os.h"
#include "record/sites.h"

#include <dlfcn.h>

enum {
    LONGEST_PROBE_PERIOD = 1 << 14,
    LONGEST_WALK_PERIOD = 256,
};

static const uint64_t probe_interval_ns = 100 * MICROSECOND;
static const uint64_t walk_interval_ns = 8 * MILLISECOND;

/* Less than a trip through the scheduler takes. */
static const uint64_t slow_call_ns = 2 * MICROSECOND;

static void place_calls(struct thread *thread, enum call call)
{
    struct allocator_state *state = &thread->allocator;
    struct dump_calls_key key = {.site = sites_key(thread, STATE_ALLOCATOR, paths_walk(thread)),
                                 .call = calls_name_in_dump(call)};
    struct dump_calls *site = sites_find_calls(&key);
    if (site) {
        site->count += state->calls_unplaced;
        site->walked++;
    }
    state->calls_unplaced = 0;
    thread_copy_allocator_totals(thread);
}

struct probe allocator_enter(enum call call, uintptr_t frame, size_t size, bool is_free)
{
    /* A thread's last frees come after its destructors, too late to adopt it. */
    struct thread *thread = thread_enter(frame, !is_free);
    if (!thread)
        return (struct probe){0};
    struct allocator_state *state = &thread->allocator;
    allocator_count(state, size, is_free);

    uint64_t now_ns = os_now();
    struct probe probe = {.calls = state->probe_gap + 1};
    state->calls_unplaced += probe.calls;
    if (state->probes_to_skip-- == 0) {
        place_calls(thread, call);
        state->probes_to_skip = pace_next_gap(&state->walk_pace, &thread->random, now_ns,
                                              walk_interval_ns, LONGEST_WALK_PERIOD);
    }
    state->probe_gap = pace_next_gap(&state->probe_pace, &thread->random, now_ns, probe_interval_ns,
                                     LONGEST_PROBE_PERIOD);
    local.allocator_countdown = (int32_t)state->probe_gap;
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
    static struct thread stand_in;
    local.thread = &stand_in;
    local.allocator_countdown = 1;
    void *block = allocate(1);
    local.allocator_countdown = 0;
    local.thread = NULL;
    release(block);
    return stand_in.allocator.allocations > 0;
}
