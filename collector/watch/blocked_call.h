/* What the kernel says that a blocked thread is doing, and what that means for its ledger. */
#pragma once

#include "watch/address_space.h"

#include <shiftprof_states.h>

enum {
    CALL_ARGUMENTS = 6,
    NO_SYSTEM_CALL = -1,
};

/* /proc/PID/task/TID/syscall */
struct blocked_call {
    int64_t number;
    uint64_t arguments[CALL_ARGUMENTS];
    uint64_t sp, pc;
};

/* False if the thread is running, or has no stack any more. */
bool blocked_call_parse(const char *line, struct blocked_call *call);

/* Strings are interned, and may be NULL. */
struct wait_description {
    enum state state;
    bool on_channel;
    const char *call, *file;
    const char *reason; /* the kernel function that it sleeps in */
    uint64_t object;    /* the futex's address, or 0 */
};

struct wait_description blocked_call_describe(const struct blocked_call *call, const char *wchan,
                                              struct snapshot *snapshot);
