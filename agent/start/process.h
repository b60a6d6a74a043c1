/* The recording of this process image: its start, its restart in a forked child, and its end. */
#pragma once

#include "base/basics.h"

#include <shiftprof_dump.h>

/* Lives in a page that reads as zeros in a child, however the child was forked. */
struct process_marks {
    bool is_recording;
    bool dump_is_ours;
};

struct process {
    struct process_marks *marks;
    unsigned wrapped_states; /* 0 until the agent has started */
    unsigned generation;     /* changes with the dump, and voids all references into it */
    int pid;
};

INTERNAL struct process process;

static inline bool process_is_recording(void)
{
    return LOAD(process.marks->is_recording);
}

static inline bool process_wraps(enum state state)
{
    return process.wrapped_states & 1U << state;
}

/* _Fork and raw clone skip the fork handlers: starts the dump of such a child, if this is one. */
void process_notice_fork(void);

/* Whether this is the child of a vfork, running in its parent's memory. A system call. */
bool process_is_borrowed(void);

/* Closes the dump. Returns false if there was nothing to close. `executed` may be NULL. */
bool process_finish(enum dump_status status, const char *executed);

/* Takes up recording again after an exec, or a call to daemon, that failed. */
void process_resume(void);
