/* What every part of the agent may ask about the process. Only lifecycle/ changes it. */
#pragma once

#include "base/basics.h"

#include <shiftprof_states.h>

/* These live in a page that reads as zeros in a child, however the child was forked. */
struct process_flags {
    bool is_recording;
    bool owns_dump; /* false in a child that still has its parent's mapped */
};

struct process {
    struct process_flags *flags;
    unsigned wrapped_states; /* 0 until the agent has started */
    unsigned generation;     /* changes with the dump, and voids all references into it */
    int pid;
};

INTERNAL struct process process;

static inline bool process_is_recording(void)
{
    return LOAD(process.flags->is_recording);
}

static inline bool process_wraps(enum state state)
{
    return process.wrapped_states & 1U << state;
}

/* Whether the caller runs in its parent's memory. A system call. */
bool process_is_vfork_child(void);
