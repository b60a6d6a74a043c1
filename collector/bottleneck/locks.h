/* For how long each lock of a run was held, by which functions, and waited for. */
#pragma once

#include "classify/pools.h"

struct lock_use {
    const struct lock *lock;
    unsigned index;
    double held;          /* seconds for which it kept others out */
    double guessed;       /* the part of that known only from others' waiting */
    double waited, waits; /* thread-seconds, and the calls that had to wait */
    struct tally holders; /* `held` by the function that ran, or "CALL in FUNCTION" */

    /* What a second of a site's time under the lock adds to `held`. */
    double compute_weight; /* over 1, since a holder also loses its CPU at times */
    double shared_weight;  /* under 1, since readers overlap and keep out only writers */
    double guessed_weight;
};

struct lock_uses {
    GPtrArray *all;
    GHashTable *by_lock;
};

void lock_uses_init(struct lock_uses *uses, const struct run *run, const struct pools *pools);
void lock_uses_deinit(struct lock_uses *uses);

/* NULL for a lock that is no single queue, or that one thread had to itself. */
struct lock_use *lock_uses_find(const struct lock_uses *uses, const struct lock *lock);

/* What a second of `site`, which holds the lock as `held` says, adds to the time it is held. */
double lock_use_weight(const struct lock_use *use, const struct site *site,
                       const struct held_lock *held);
