/* What a site's time means for the pace of a run. States say which call a thread was in;
 * activities say whether it was working or waiting, and for whom. */
#pragma once

#include "model/run.h"

enum activity {
    ACTIVITY_COMPUTE,  /* running, the allocator included */
    ACTIVITY_STORAGE,  /* in fsync or file I/O */
    ACTIVITY_UNTRACED, /* the state `other` */
    ACTIVITY_RUNQUEUE,
    ACTIVITY_LOCK,
    ACTIVITY_THREAD, /* waiting to be woken by another thread */
    ACTIVITY_JOIN,   /* waiting for a thread or child to end */
    ACTIVITY_TIMER,
    ACTIVITY_PEER, /* waiting on a socket, pipe or terminal */
    ACTIVITY_COUNT
};

enum activity activity_of(const struct site *site);

/* Whether it is a thread's own work, which a programmer can make faster. */
bool activity_is_work(enum activity activity);

/* The part of a site's time for which it kept a CPU usefully busy. */
double activity_cpu_seconds(const struct site *site);
