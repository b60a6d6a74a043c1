/* The time of each pool (struct pool_id) in one run. Where a pool's threads do unlike work, as the
 * stages of a pipeline do, each stage counts as a pool and has that work added to its name. */
#pragma once

#include "base/tally.h"
#include "classify/activity.h"

/* What is the same about a pool on both sides, and its program, which need not be. */
struct pool_key {
    struct pool_id id;
    const char *stage; /* or NULL */
    const char *program;
};

struct pool {
    const char *name; /* unique in the run, and stable between runs */
    struct pool_key key;
    unsigned index;
    GPtrArray *threads;
    double seconds[ACTIVITY_COUNT]; /* of all its threads; CPU time inside waits is COMPUTE */
    double unexplained;             /* seconds in the state `other` */
    double alive;                   /* how many of its threads were alive at once, rounded */
    double width;      /* how many threads would do its work in the time that they took */
    struct tally work; /* by site_task() */
};

struct pools {
    GPtrArray *all;
    GHashTable *by_thread;
};

void pools_init(struct pools *pools, const struct run *run);
void pools_deinit(struct pools *pools);

/* NULL for a thread that is NULL or of another run. */
struct pool *pools_find(const struct pools *pools, const struct thread *thread);

/* The mean number of its threads alive between two moments, while any was; at least 1. */
double pool_threads_alive(const struct pool *pool, double from, double to);

/* A pool's width, from its threads' seconds and the most that any one was active. */
double pool_width(double alive, const double seconds[ACTIVITY_COUNT], double most_active);

/* Of seconds by activity: those in which a thread had work and waited for no other thread. */
double seconds_busy(const double seconds[ACTIVITY_COUNT]);

/* Those, and its waits for locks. */
double seconds_active(const double seconds[ACTIVITY_COUNT]);

/* Page faults and a hypervisor take little time next to computing. Any more untraced time is a
 * wait that no wrapper sees, such as stdio's on a pipe: this moves it to ACTIVITY_PEER. */
void seconds_settle_untraced(double seconds[ACTIVITY_COUNT]);

/* Adds `share` of a site's time to seconds by activity. */
void seconds_add_site(double seconds[ACTIVITY_COUNT], const struct site *site, double share);
