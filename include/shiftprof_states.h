/* The states of the ledger, and what each means. The agent and the collector share these tables. */
#pragma once

#include <stdbool.h>

/* A state says where a thread was. An activity says what that means for the pace of a run. */
enum activity {
    ACTIVITY_COMPUTE,
    ACTIVITY_STORAGE,  /* blocked on a disk */
    ACTIVITY_UNTRACED, /* off the CPU, in no wrapped call */
    ACTIVITY_RUNQUEUE,
    ACTIVITY_LOCK,
    ACTIVITY_THREAD, /* waiting to be woken by another thread */
    ACTIVITY_JOIN,   /* waiting for a thread or a child to end */
    ACTIVITY_TIMER,
    ACTIVITY_PEER, /* waiting on a socket, pipe or terminal */
    ACTIVITY_COUNT
};

/* How a state's time is known. */
enum state_source {
    SOURCE_SAMPLED,
    SOURCE_TIMED,   /* call by call */
    SOURCE_DEDUCED, /* as what the others leave of a thread's life */
};

/* Every instant of a thread's life is in exactly one state. Dumps store a state as the number of
 * its row, so new rows go last. The columns are the fields of struct state_info. */
/* clang-format off */
#define STATES(X) \
    X(CPU,       "cpu",       0,        SAMPLED, false, COMPUTE,  "CPU time",          "running, outside the calls below") \
    X(ALLOCATOR, "allocator", "malloc", SAMPLED, true,  COMPUTE,  "allocator time",    "in malloc, free and their relatives") \
    X(LOCK,      "lock",      "mutex",  TIMED,   true,  LOCK,     "lock waiting",      "waiting for a lock") \
    X(FSYNC,     "fsync",     0,        TIMED,   true,  STORAGE,  "fsync time",        "making writes durable") \
    X(WAIT,      "wait",      0,        TIMED,   true,  THREAD,   "waiting",           "waiting for another thread") \
    X(IO,        "io",        0,        TIMED,   true,  STORAGE,  "I/O time",          "in a file, pipe or socket call") \
    X(IDLE,      "idle",      0,        TIMED,   true,  PEER,     "idle time",         "in a sleep, poll or join") \
    X(RUNQUEUE,  "runqueue",  0,        DEDUCED, false, RUNQUEUE, "waiting for a CPU", "ready, and waiting for a CPU") \
    X(OTHER,     "other",     0,        DEDUCED, false, UNTRACED, "unexplained time",  "unexplained") \
    /* end of the states */

/* The kinds of wrapped call (shiftprof_calls.h), each with its state and its activity. */
#define CALL_KINDS(X) \
    X(UNTIMED,    CPU,       COMPUTE) \
    X(ALLOC,      ALLOCATOR, COMPUTE) \
    X(FREE,       ALLOCATOR, COMPUTE) \
    X(LOCK,       LOCK,      LOCK) \
    X(SYNC,       FSYNC,     STORAGE) \
    X(IO,         IO,        STORAGE) /* PEER on a socket, pipe or terminal */ \
    X(WAIT,       WAIT,      THREAD) \
    X(TIMED_WAIT, WAIT,      TIMER)   /* THREAD if it was woken */ \
    X(SLEEP,      IDLE,      TIMER) \
    X(POLL,       IDLE,      PEER) \
    X(JOIN,       IDLE,      JOIN)
/* clang-format on */

enum state {
#define X(id, ...) STATE_##id,
    STATES(X)
#undef X
    STATE_COUNT
};

struct state_info {
    const char *name, *alias;
    enum state_source source;
    bool has_wrappers;
    enum activity activity; /* unless the call says otherwise */
    const char *noun;       /* for a sentence: "1.2 s of lock waiting" */
    const char *meaning;    /* for a legend */
};

static inline const struct state_info *state_info(enum state state)
{
#define X(id, name, alias, source, has_wrappers, activity, ...)                                    \
    {name, alias, SOURCE_##source, has_wrappers, ACTIVITY_##activity, __VA_ARGS__},
    static const struct state_info table[] = {STATES(X)};
#undef X
    return &table[state];
}

static inline const char *state_name(enum state state)
{
    return state_info(state)->name;
}

static inline bool state_is_timed(enum state state)
{
    return state_info(state)->source == SOURCE_TIMED;
}

/* Sets of states, with a bit for each. */
enum {
    STATES_ALL = (1 << STATE_COUNT) - 1,
#define X(id, name, alias, source, has_wrappers, ...) | (has_wrappers) << STATE_##id
    STATES_WRAPPED = 0 STATES(X),
#undef X
};

enum call_kind {
#define X(id, ...) CALL_KIND_##id,
    CALL_KINDS(X)
#undef X
};

static inline enum state call_kind_state(enum call_kind kind)
{
#define X(id, state, activity) STATE_##state,
    static const enum state states[] = {CALL_KINDS(X)};
#undef X
    return states[kind];
}

static inline enum activity call_kind_activity(enum call_kind kind)
{
#define X(id, state, activity) ACTIVITY_##activity,
    static const enum activity activities[] = {CALL_KINDS(X)};
#undef X
    return activities[kind];
}
