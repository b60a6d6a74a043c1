/* Who waits for whom among the pools of a run. */
#pragma once

#include "classify/pools.h"

/* All of one pool's waits in one function for one thing. */
struct wait {
    const struct pool *waiter;
    const char *function;
    const char *object;       /* the lock, condition, semaphore, socket or pipe; or NULL */
    const struct pool *waker; /* or NULL */
    enum activity activity;   /* LOCK, THREAD, TIMER or PEER */
    enum state state;
    const char *waker_function; /* where it mostly woke the waiter or released the lock; or NULL */
    double seconds, calls;
    bool holds_up; /* work was waiting, as opposed to threads with nothing to do */
};

struct waits {
    GPtrArray *all;          /* struct wait, longest first */
    GHashTable *by_site;     /* site to its struct wait */
    GPtrArray *main_by_pool; /* by pool index: its longest wait, or NULL */
};

void waits_init(struct waits *waits, const struct run *run, const struct pools *pools);
void waits_deinit(struct waits *waits);

/* A new array: `first`, then the main wait of its waker, and so on until a pool that mostly works
 * or something outside the run. */
GPtrArray *waits_follow(const struct waits *waits, const struct wait *first);

/* Whether it ended more often than it takes to start and stop its threads. */
bool wait_is_frequent(const struct wait *wait);

/* Whether nothing in the run is known or likely to have ended it. */
bool wait_is_for_outside(const struct wait *wait);
