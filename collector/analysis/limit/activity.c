#include "analysis/limit/activity.h"

#include <math.h>
#include <string.h>

static bool call_has(const struct site *site, const char *word)
{
    return site->call && strstr(site->call, word);
}

static enum activity activity_of_idle(const struct site *site)
{
    if (call_has(site, "sleep"))
        return ACTIVITY_TIMER;
    bool for_child = site->call && g_str_has_prefix(site->call, "wait");
    return for_child || call_has(site, "join") ? ACTIVITY_JOIN : ACTIVITY_PEER;
}

static enum activity activity_of_wait(const struct site *site)
{
    bool has_deadline = call_has(site, "timed") || call_has(site, "clock");
    bool woken = site->peer_thread || site->peer_stack;
    return has_deadline && !woken ? ACTIVITY_TIMER : ACTIVITY_THREAD;
}

enum activity activity_of(const struct site *site)
{
    switch (site->state) {
    case STATE_CPU:
    case STATE_ALLOCATOR:
        return ACTIVITY_COMPUTE;
    case STATE_LOCK:
        return ACTIVITY_LOCK;
    case STATE_FSYNC:
        return ACTIVITY_STORAGE;
    case STATE_WAIT:
        return activity_of_wait(site);
    case STATE_IO:
        return site->on_channel ? ACTIVITY_PEER : ACTIVITY_STORAGE;
    case STATE_IDLE:
        return activity_of_idle(site);
    case STATE_RUNQUEUE:
        return ACTIVITY_RUNQUEUE;
    default:
        return ACTIVITY_UNTRACED;
    }
}

bool activity_is_work(enum activity activity)
{
    return activity == ACTIVITY_COMPUTE || activity == ACTIVITY_STORAGE;
}

double activity_cpu_seconds(const struct site *site)
{
    if (activity_of(site) == ACTIVITY_COMPUTE)
        return site->weight;
    /* Spinning for a lock uses a CPU too, but only as long as the wait lasts. */
    if (site->state == STATE_LOCK || !(site->on_cpu > 0))
        return 0;
    return fmin(site->on_cpu, site->weight);
}
