/* How one run used what work must queue for: its locks, its threads and the CPUs. */
#pragma once

#include "bottleneck/locks.h"
#include "classify/waits.h"

enum limit_kind {
    LIMIT_UNKNOWN, /* the input has no ledger, or the run was too short to tell */
    LIMIT_LOCK,
    LIMIT_THREAD,
    LIMIT_CPUS,
    LIMIT_OUTSIDE,
    LIMIT_UNEXPLAINED, /* nothing is busy, and no recorded wait says why */
};

struct limit {
    enum limit_kind kind;
    const char *name;
    double busy;          /* the share of the run for which it was in use; NAN for LIMIT_OUTSIDE */
    double count;         /* the threads of a pool that were alive at once, or the CPUs allowed */
    struct pool_key pool; /* of LIMIT_THREAD */
    bool busy_is_guessed; /* mostly from how long threads waited, as the lock hides its holders */
};

struct usage {
    const struct run *run;
    struct pools pools;
    struct lock_uses locks;
    struct waits waits;
};

/* Thread-seconds on each resource within `elapsed`: a run's own, or those predicted for it. */
struct load {
    double elapsed;
    double cpu;
    double (*pool_seconds)[ACTIVITY_COUNT]; /* by pool index */
    double *lock_held, *lock_waited;        /* by lock index */
};

/* `run` must outlive it. */
struct usage *usage_create(const struct run *run);
void usage_destroy(struct usage *usage);

/* All zeros. */
void load_init(struct load *load, const struct usage *usage);
void load_init_measured(struct load *load, const struct usage *usage);
void load_deinit(struct load *load);

/* Each resource as a candidate for the limit. */
struct limit load_of_pool(const struct load *load, const struct pool *pool);
struct limit load_of_lock(const struct load *load, const struct lock_use *use);
struct limit load_of_cpus(const struct load *load, const struct usage *usage);

struct limit load_limit(const struct load *load, const struct usage *usage);

/* The longest wait of the pool with the most work, or NULL. */
const struct wait *usage_main_wait(const struct usage *usage);

/* Whether it is in use so nearly always that nothing else sets the pace. */
bool limit_is_saturated(const struct limit *limit);
