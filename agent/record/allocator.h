/* Accounts for the allocator. Every call is counted and sets `local.inside`, so that samples in it
 * count as allocator time. A few are probed: timed, to learn how much of the thread's time off
 * the CPU the allocator can explain, and fewer still walked, to share the calls among their sites.
 */
#pragma once

#include "record/thread.h"
#include "wrap/calls.h"

struct probe {
    uint64_t calls; /* that it stands for; 0 if this call is not recorded */
    uint64_t start_ns;
};

/* The usual way in. If it returns false, allocator_enter must be used. */
ALWAYS_INLINE bool allocator_enter_quickly(uintptr_t frame, size_t size, bool is_free)
{
    if (UNLIKELY(local.inside || --local.calls_to_probe[is_free] < 0))
        return false;
    local.allocated_bytes += size;
    local.inside = frame;
    SIGNAL_FENCE();
    return true;
}

ALWAYS_INLINE void allocator_leave_quickly(void)
{
    SIGNAL_FENCE();
    local.inside = 0;
}

/* Whether a call can skip even allocator_enter: the outermost wrapped call has counted it. */
ALWAYS_INLINE bool allocator_is_passed_through(uintptr_t frame)
{
    return frame < local.inside || !process_wraps(STATE_ALLOCATOR);
}

struct probe allocator_enter(enum call call, uintptr_t frame, size_t size, bool is_free);
void allocator_leave(struct probe probe);

/* Carries on from the totals in the thread's record. */
void allocator_begin_thread(struct thread *thread);

/* Sends the calling thread's calls the slow way from now on. */
void allocator_end_thread(void);

/* Copies the exact totals into the thread's record. `its` is that thread's `local`. */
void allocator_copy_totals(struct thread *thread, const struct local *its);

/* Whether the program's calls to malloc reach the agent. For the constructor only. */
bool allocator_is_interposed(void);
