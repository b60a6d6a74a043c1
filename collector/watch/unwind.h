/* Walks a blocked thread's stack from outside its process. */
#pragma once

#include "watch/blocked_call.h"

#include <shiftprof_dump.h>

struct remote_frame {
    struct code_place place;
    bool in_call; /* as DUMP_PLACE_IN_CALL */
};

struct remote_stack {
    unsigned count;
    bool reached_root;
    struct remote_frame frames[DUMP_MAX_FRAMES]; /* innermost first */
};

void unwind_blocked(struct remote_stack *stack, const struct blocked_call *call,
                    struct snapshot *snapshot);
