#include "classify/activity.h"

#include "base/each.h"
#include "model/call.h"

#include <math.h>

/* Under 1, since start-up and serial phases leave CPUs free even in a crowded run. */
#define CPUS_FILLED 0.7
/* Of a run's length: less than this, spent waiting or in parallel, does not set its pace. */
#define PACE_TOLERANCE 0.15

enum activity site_activity(const struct site *site)
{
    enum call_kind kind = call_kind_of(site->call);
    if (site->state == STATE_IO && site->on_channel)
        return site->peer_thread ? ACTIVITY_THREAD : ACTIVITY_PEER;
    if (kind == CALL_KIND_TIMED_WAIT && site->state == STATE_WAIT &&
        (site->peer_thread || site->peer_stack))
        return ACTIVITY_THREAD;
    /* A call can land in another state, as a write does on a file opened with O_SYNC. */
    bool call_applies = site->call && call_kind_state(kind) == site->state;
    return call_applies ? call_kind_activity(kind) : state_info(site->state)->activity;
}

bool activity_is_work(enum activity activity)
{
    return activity == ACTIVITY_COMPUTE || activity == ACTIVITY_STORAGE;
}

bool activity_is_passive(enum activity activity)
{
    return !activity_is_work(activity) && activity != ACTIVITY_LOCK &&
           activity != ACTIVITY_RUNQUEUE;
}

double site_running(const struct site *site)
{
    enum activity activity = state_info(site->state)->activity;
    if (activity == ACTIVITY_COMPUTE)
        return site->seconds;
    /* Spinning for a lock or a peer uses a CPU too, but only as long as the wait lasts. */
    return activity != ACTIVITY_LOCK && !site->is_sampled && site->on_cpu > 0
               ? fmin(site->on_cpu, site->seconds)
               : 0;
}

double site_working(const struct site *site)
{
    return activity_is_work(site_activity(site)) ? site->seconds : site_running(site);
}

bool site_is_mostly_work(const struct site *site)
{
    return activity_is_work(site_activity(site)) || site_running(site) > site->seconds / 2;
}

bool run_fills_its_cpus(const struct run *run)
{
    double threads = 0, on_cpu = 0;
    FOR_EACH (struct thread, thread, run->threads) {
        threads += MAX(thread->count, 1);
        on_cpu += thread->on_cpu;
    }
    return threads > run->cpus && on_cpu >= CPUS_FILLED * run->cpus * run->elapsed;
}

bool run_waits_for_locks(const struct run *run)
{
    double ledger[STATE_COUNT];
    run_ledger(run, ledger);
    return ledger[STATE_LOCK] > PACE_TOLERANCE * run->elapsed;
}

bool run_is_paced_by_one_cpu(const struct run *run)
{
    double ledger[STATE_COUNT];
    run_ledger(run, ledger);
    double cpu = run->counters.cpu, slack = PACE_TOLERANCE * run->elapsed;
    return !run->is_server && cpu <= run->elapsed + slack &&
           fabs(cpu + ledger[STATE_RUNQUEUE] - run->elapsed) <= slack && !run_waits_for_locks(run);
}
