#include "bottleneck/usage.h"

#include "base/each.h"
#include "base/name.h"
#include "base/share.h"

#include <math.h>
#include <string.h>

static const double SATURATED = 0.8;

/* A run of fewer than about five samples shows no limit. */
static const double SHORTEST_RUN_SECONDS = 0.02;

/* A lock is a limit only if threads waited for it for this share of the run. */
static const double CONTENDED = 0.02;

/* Threads that spend this share of their active time on locks are limited by them, even when
 * handing a lock over takes longer than holding it. */
static const double LOCK_BOUND = 0.3;

/* The CPUs are short when this many times their number of threads want one. */
static const double CROWDED = 1.15;

/* Differences in how busy two resources are that sampling alone can make. */
static const double TIE = 0.05;

struct usage *usage_create(const struct run *run)
{
    struct usage *usage = g_new0(struct usage, 1);
    usage->run = run;
    pools_init(&usage->pools, run);
    lock_uses_init(&usage->locks, run, &usage->pools);
    waits_init(&usage->waits, run, &usage->pools);
    return usage;
}

void usage_destroy(struct usage *usage)
{
    waits_deinit(&usage->waits);
    lock_uses_deinit(&usage->locks);
    pools_deinit(&usage->pools);
    g_free(usage);
}

void load_init(struct load *load, const struct usage *usage)
{
    *load = (struct load){
        .pool_seconds = g_malloc0_n(usage->pools.all->len, sizeof *load->pool_seconds),
        .lock_held = g_new0(double, usage->locks.all->len),
        .lock_waited = g_new0(double, usage->locks.all->len),
    };
}

void load_init_measured(struct load *load, const struct usage *usage)
{
    load_init(load, usage);
    load->elapsed = usage->run->elapsed;
    FOR_EACH (struct pool, pool, usage->pools.all)
        memcpy(load->pool_seconds[pool->index], pool->seconds, sizeof pool->seconds);
    FOR_EACH (struct lock_use, use, usage->locks.all) {
        load->lock_held[use->index] = use->held;
        load->lock_waited[use->index] = use->waited;
    }
    FOR_EACH (struct site, site, usage->run->sites)
        load->cpu += site_running(site);
}

void load_deinit(struct load *load)
{
    g_free(load->pool_seconds);
    g_free(load->lock_held);
    g_free(load->lock_waited);
}

static double share_of_run(const struct load *load, double seconds)
{
    return load->elapsed > 0 ? fmin(1, seconds / load->elapsed) : 0;
}

struct limit load_of_pool(const struct load *load, const struct pool *pool)
{
    double busy = share_of_run(load, seconds_busy(load->pool_seconds[pool->index]) / pool->width);
    return (struct limit){.kind = LIMIT_THREAD,
                          .name = pool->name,
                          .busy = busy,
                          .count = pool->alive,
                          .pool = pool->key};
}

struct limit load_of_lock(const struct load *load, const struct lock_use *use)
{
    double busy = share_of_run(load, load->lock_held[use->index]);
    return (struct limit){.kind = LIMIT_LOCK,
                          .name = use->lock->name,
                          .busy = busy,
                          .count = 1,
                          .busy_is_guessed = use->guessed > SHARE_MOST * use->held};
}

struct limit load_of_cpus(const struct load *load, const struct usage *usage)
{
    double cpus = usage->run->cpus;
    if (!(cpus > 0))
        return (struct limit){.busy = 0};
    const char *name = name_printf("%.3g CPU%s", cpus, cpus == 1 ? "" : "s");
    return (struct limit){.kind = LIMIT_CPUS,
                          .name = name,
                          .busy = share_of_run(load, load->cpu / cpus),
                          .count = cpus};
}

bool limit_is_saturated(const struct limit *limit)
{
    return limit->busy >= SATURATED;
}

/* What all the pools did, as shares of the run. */
struct pace {
    struct limit busiest;
    double working;  /* the most that one pool worked, waits for a CPU left out */
    double active;   /* the pools' active time, laid end to end */
    double runnable; /* the mean number of threads that had or wanted a CPU */
    bool locks_dominate;
};

static struct pace pace_of(const struct load *load, const struct usage *usage)
{
    struct pace pace = {.runnable = load->cpu / load->elapsed};
    double most_active = 0;
    FOR_EACH (struct pool, pool, usage->pools.all) {
        const double *seconds = load->pool_seconds[pool->index];
        struct limit limit = load_of_pool(load, pool);
        if (limit.busy > pace.busiest.busy)
            pace.busiest = limit;
        double working = (seconds_busy(seconds) - seconds[ACTIVITY_RUNQUEUE]) / pool->width;
        pace.working = fmax(pace.working, share_of_run(load, working));
        pace.runnable += seconds[ACTIVITY_RUNQUEUE] / load->elapsed;
        double active = share_of_run(load, seconds_active(seconds) / pool->width);
        pace.active += active;
        if (active > most_active) {
            most_active = active;
            pace.locks_dominate = seconds[ACTIVITY_LOCK] >= LOCK_BOUND * seconds_active(seconds);
        }
    }
    return pace;
}

/* The busiest of the contended locks if that is saturated, or else the one most waited for. */
static struct limit tightest_lock(const struct load *load, const struct usage *usage)
{
    struct limit busiest = {.busy = 0}, most_wanted = {.busy = 0};
    double longest_wait = 0;
    FOR_EACH (struct lock_use, use, usage->locks.all) {
        double waited = load->lock_waited[use->index];
        if (waited < CONTENDED * load->elapsed)
            continue;
        struct limit limit = load_of_lock(load, use);
        if (limit.busy > busiest.busy)
            busiest = limit;
        if (waited > longest_wait) {
            longest_wait = waited;
            most_wanted = limit;
        }
    }
    return limit_is_saturated(&busiest) ? busiest : most_wanted;
}

const struct wait *usage_main_wait(const struct usage *usage)
{
    const struct wait *main_wait = NULL;
    FOR_EACH (struct pool, pool, usage->pools.all) {
        const struct wait *wait = usage->waits.main_by_pool->pdata[pool->index];
        if (!wait || wait->seconds / pool->threads->len < TIE * usage->run->elapsed)
            continue;
        if (!main_wait || seconds_busy(pool->seconds) > seconds_busy(main_wait->waiter->seconds))
            main_wait = wait;
    }
    return main_wait;
}

static struct limit outside_limit(const struct usage *usage)
{
    g_autoptr(GPtrArray) chain = waits_follow(&usage->waits, usage_main_wait(usage));
    const struct wait *last = chain->len ? chain->pdata[chain->len - 1] : NULL;
    const struct wait *first = chain->len ? chain->pdata[0] : NULL;
    /* A wait is no evidence if its pool spent longer in time that nothing explains. */
    bool is_evidence = last &&
                       (last->activity == ACTIVITY_TIMER || last->activity == ACTIVITY_PEER) &&
                       first->seconds >= first->waiter->unexplained;
    if (!is_evidence)
        return (struct limit){.kind = LIMIT_UNEXPLAINED, .busy = NAN, .count = NAN};
    const char *name =
        last->activity == ACTIVITY_TIMER ? "a timer" : "a client, a pipe or the network";
    return (struct limit){
        .kind = LIMIT_OUTSIDE, .name = name_intern(name), .busy = NAN, .count = NAN};
}

/* Whether the pools wait for one another in a circle, so that nothing outside sets their pace. */
static bool take_turns(const struct usage *usage)
{
    g_autoptr(GPtrArray) chain = waits_follow(&usage->waits, usage_main_wait(usage));
    const struct wait *last = chain->len ? chain->pdata[chain->len - 1] : NULL;
    return last && last->activity == ACTIVITY_THREAD && last->holds_up &&
           !wait_is_for_outside(last);
}

struct limit load_limit(const struct load *load, const struct usage *usage)
{
    if (!(usage->run->elapsed >= SHORTEST_RUN_SECONDS) || usage->pools.all->len == 0)
        return (struct limit){.kind = LIMIT_UNKNOWN, .busy = NAN, .count = NAN};
    struct pace pace = pace_of(load, usage);
    struct limit lock = tightest_lock(load, usage), cpus = load_of_cpus(load, usage);
    bool crowded = cpus.kind && (pace.runnable >= CROWDED * cpus.count ||
                                 (limit_is_saturated(&cpus) && cpus.busy > pace.working + TIE));
    if (limit_is_saturated(&lock) && lock.busy + TIE >= (crowded ? cpus.busy : pace.working))
        return lock;
    if (crowded)
        return cpus;
    if (limit_is_saturated(&pace.busiest))
        return pace.busiest;
    bool waits_outside = 1 - pace.active > (1 - SATURATED) && !take_turns(usage);
    if (waits_outside || !pace.busiest.kind)
        return outside_limit(usage);
    bool lock_leads = pace.locks_dominate || lock.busy + TIE >= pace.busiest.busy;
    return lock.kind && lock_leads ? lock : pace.busiest;
}
