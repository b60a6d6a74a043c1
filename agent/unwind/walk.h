/* Walks a thread's stack by its unwind rules. Every read is inside that stack, or checked. */
#pragma once

#include "arch/arch.h"
#include "base/basics.h"

#include <shiftprof_dump.h>

/* Addresses that a thread's own stack may reach. Empty if unknown. */
struct stack_bounds {
    uintptr_t low, high;
};

struct walk {
    unsigned count;
    bool reached_root;
    bool was_cut_short;               /* by a rule that could not be evaluated just then */
    uintptr_t innermost_agent_sp;     /* UINTPTR_MAX if no frame is the agent's */
    uint64_t places[DUMP_MAX_FRAMES]; /* innermost first */
};

/* The agent's own frames are left out, unless one of them was interrupted. */
void walk_interrupted(struct walk *walk, const ucontext_t *context, struct stack_bounds bounds);
void walk_from_here(struct walk *walk, struct stack_bounds bounds);

static inline bool stack_bounds_hold(struct stack_bounds bounds, uintptr_t address)
{
    return address >= bounds.low && address < bounds.high;
}
