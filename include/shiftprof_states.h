/* The states of the ledger: every instant of a thread's life is in exactly one.
 * Dumps store the numbers, so they never change. */
#pragma once

enum state {
    STATE_CPU,
    STATE_ALLOCATOR,
    STATE_LOCK,
    STATE_FSYNC,
    STATE_WAIT,
    STATE_IO,
    STATE_IDLE,
    STATE_RUNQUEUE,
    STATE_OTHER,
    STATE_COUNT
};

static inline const char *state_name(enum state state)
{
    static const char *const names[STATE_COUNT] = {
        "cpu", "allocator", "lock", "fsync", "wait", "io", "idle", "runqueue", "other",
    };
    return names[state];
}

/* Whether the agent times this state call by call, as opposed to sampling or deducing it. */
static inline int state_is_timed(enum state state)
{
    return state >= STATE_LOCK && state <= STATE_IDLE;
}
