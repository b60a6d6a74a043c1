/* The agent's thread-local data. It comes out of every thread's stack, so it holds only what the
 * wrappers' fast paths need. */
#pragma once

#include "base/basics.h"

#include <shiftprof_dump.h>

/* `call_frame` and `agent_frame` are addresses of stack frames, or 0, rather than flags: a call
 * made from further out than such a frame shows that it was left by longjmp or an exception. */
struct local {
    uintptr_t call_frame;      /* of the outermost wrapped call in progress */
    uintptr_t agent_frame;     /* of the agent's bookkeeping in progress, which is not re-entrant */
    struct slot *slot;         /* NULL unless the thread is being recorded */
    int64_t calls_to_probe[2]; /* allocations and frees; above 0 only with a `slot` */
    int64_t weight_to_sample;  /* see record/allocation_sampler.h */
    bool has_ended;            /* or cannot be recorded */
    bool has_vforked, exits_after_fork;
    bool blocks_sigprof;                /* as far as the program knows, but not for real */
    uint8_t brief_waits, waits_to_skip; /* see wrap/openmp.c */
    struct held_locks held;
};

extern __thread struct local local;

/* For `agent_frame`: bookkeeping that no call may take for abandoned. */
#define LOCAL_ANY_FRAME UINTPTR_MAX

static inline void local_enter_agent(uintptr_t frame)
{
    local.agent_frame = frame;
    SIGNAL_FENCE();
}

static inline void local_leave_agent(void)
{
    SIGNAL_FENCE();
    local.agent_frame = 0;
}

/* Whether the caller is the child of a vfork that this thread made. Nearly always free. */
bool local_is_vfork_child(void);

/* Where a wrapper was called from. Cheap, and nearly as telling as a whole call path. */
struct caller {
    uintptr_t frame, address;
};

#define CALLER_FRAME() ((uintptr_t)__builtin_dwarf_cfa())
#define CALLER() ((struct caller){CALLER_FRAME(), (uintptr_t)__builtin_return_address(0)})
