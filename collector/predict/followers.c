#include "predict/followers.h"

#include "base/each.h"

#include <math.h>

/* The share of its time that a pool on a timer sleeps, at least. */
static const double PERIODIC = 0.1;

/* It stops with its leader if it outlives it by no more than this share, and a sleep. */
static const double LATE_STOP = 0.1;

bool *followers_find_awaited(const struct usage *usage)
{
    bool *awaited = g_new0(bool, usage->pools.all->len);
    FOR_EACH (struct wait, wait, usage->waits.all)
        if (wait->waker && wait->waker != wait->waiter && wait_is_frequent(wait))
            awaited[wait->waker->index] = true;
    return awaited;
}

static bool is_periodic(const struct pool *pool)
{
    double asleep = pool->seconds[ACTIVITY_TIMER];
    return asleep > PERIODIC * (asleep + seconds_active(pool->seconds));
}

/* When its last thread ended, or had only joins left. */
static double finish(const struct pool *pool)
{
    double end = 0;
    FOR_EACH (struct thread, thread, pool->threads)
        end = fmax(end, thread->end);
    return end - pool->seconds[ACTIVITY_JOIN] / pool->threads->len;
}

bool *followers_find(const struct usage *usage)
{
    bool *follows = g_new0(bool, usage->pools.all->len);
    const struct pool *leader = NULL;
    double last_finish = 0;
    FOR_EACH (struct pool, pool, usage->pools.all) {
        if (!leader || seconds_busy(pool->seconds) > seconds_busy(leader->seconds))
            leader = pool;
        if (!is_periodic(pool) && seconds_busy(pool->seconds) > 0)
            last_finish = fmax(last_finish, finish(pool));
    }
    if (!leader)
        return follows;
    last_finish = fmax(last_finish, finish(leader));
    g_autofree bool *awaited = followers_find_awaited(usage);
    FOR_EACH (struct wait, wait, usage->waits.all) {
        const struct pool *pool = wait->waiter;
        if (wait->activity != ACTIVITY_TIMER || pool == leader || awaited[pool->index] ||
            !is_periodic(pool))
            continue;
        double one_sleep = wait->calls > 1 ? wait->seconds / wait->calls : 0;
        follows[pool->index] |= finish(pool) <= last_finish * (1 + LATE_STOP) + one_sleep;
    }
    return follows;
}
