/* Accounts for the allocator. Every call is counted and sets `local.call_frame`, so that samples in
 * it count as allocator time. A few are probed: timed, to learn how much of the thread's time off
 * the CPU the allocator can explain. Some probes of frees are walked, to share those among sites.
 */
#pragma once

#include "record/allocation_sampler.h"
#include "state/process.h"

/* A thread's allocations, or its frees. Wrappers only count down to the next probe, in `local`. */
struct allocator_stream {
    uint64_t count_at_next_probe, count_at_last_probe;
    uint64_t last_probe_ns;
    uint16_t probe_period;
};

/* One thread's. */
struct allocator {
    struct allocator_stream streams[2]; /* by `is_free` */
    struct allocation_sampler sampler;
    struct {
        uint64_t count, ns; /* of frees, and the time, at the last walk */
        uint16_t period, probes_to_skip, early;
    } walks;
};

struct probe {
    uint64_t calls; /* that it stands for; 0 if this call is not recorded */
    uint64_t start_ns;
};

/* The usual way in. If it returns false, the call is to be passed through or probed. */
ALWAYS_INLINE bool allocator_enter_fast(uintptr_t frame, bool is_free)
{
    if (UNLIKELY(local.call_frame || local.calls_to_probe[is_free] <= 0))
        return false;
    local.call_frame = frame;
    SIGNAL_FENCE();
    return true;
}

/* Counts the call only now, since one that fails or throws allocates nothing. Returns whether it is
 * to be sampled. */
ALWAYS_INLINE bool allocator_leave(size_t size, bool is_free, bool succeeded)
{
    bool is_picked = false;
    if (LIKELY(succeeded)) {
        local.calls_to_probe[is_free]--;
        is_picked = !is_free && (local.weight_to_sample -= (int64_t)size + ALLOCATION_WEIGHT) < 0;
    }
    SIGNAL_FENCE();
    local.call_frame = 0;
    return is_picked;
}

/* Whether the call goes uncounted, as it does inside another wrapped call. */
ALWAYS_INLINE bool allocator_is_passed_through(uintptr_t frame)
{
    return frame < local.call_frame || !process_wraps(STATE_ALLOCATOR);
}

/* Leaves the agent, which the caller has entered. */
struct probe allocator_begin_probe(struct allocator *allocator, struct thread *thread,
                                   enum call call, uintptr_t frame, bool is_free);

/* allocator_leave() must follow. */
void allocator_end_probe(struct thread *thread, struct probe probe);

/* Carries on from the totals in the thread's record. */
void allocator_begin_thread(struct allocator *allocator, struct thread *thread);

/* Takes the calling thread off the fast path. */
void allocator_end_thread(void);

/* Copies the exact totals into the thread's record. `counters` is that thread's `local`. */
void allocator_copy_totals(const struct allocator *allocator, struct thread *thread,
                           const struct local *counters);

/* Whether the program's calls to malloc reach the agent. For the constructor only. */
bool allocator_is_interposed(void);
