#include "bottleneck/locks.h"

#include "base/each.h"
#include "base/map.h"
#include "classify/blame.h"

#include <math.h>

/* What is known of a lock before its weights are. */
struct survey {
    const struct thread *first_user;
    bool shared_by_threads;
    double waited, waits;
    double width;                    /* of the widest pool that uses it */
    double compute, preempted;       /* under it, the second in proportion to the first */
    double shared, guessed, certain; /* seconds under it */
    GPtrArray *pools;                /* that use it */
};

static struct survey *survey_visit(GHashTable *surveys, const struct lock *lock,
                                   const struct site *site, const struct pool *pool)
{
    struct survey *survey = MAP_AT(struct survey, surveys, lock);
    survey->first_user = survey->first_user ?: site->thread;
    survey->shared_by_threads |= site->thread != survey->first_user;
    survey->pools = survey->pools ?: g_ptr_array_new();
    if (lock->hides_holders && !g_ptr_array_find(survey->pools, pool, NULL))
        g_ptr_array_add(survey->pools, (void *)pool);
    survey->width = fmax(survey->width, pool->width);
    return survey;
}

static void survey_site(GHashTable *surveys, const struct site *site, const struct pool *pool)
{
    if (site->state == STATE_LOCK && site->lock) {
        struct survey *survey = survey_visit(surveys, site->lock, site, pool);
        survey->waited += site->seconds;
        survey->waits += site_waits(site);
    }
    for (const struct held_lock *held = site->held; held; held = held->outer) {
        struct survey *survey = survey_visit(surveys, held->lock, site, pool);
        survey->certain += held->guessed_in ? 0 : site->seconds;
        if (held->guessed_in) {
            survey->guessed += site->seconds;
        } else if (held->shared) {
            survey->shared += site->seconds;
        } else if (site_activity(site) == ACTIVITY_COMPUTE && pool->seconds[ACTIVITY_COMPUTE] > 0) {
            double off_cpu = pool->seconds[ACTIVITY_RUNQUEUE] + pool->seconds[ACTIVITY_UNTRACED];
            survey->compute += site->seconds;
            survey->preempted += site->seconds * off_cpu / pool->seconds[ACTIVITY_COMPUTE];
        }
    }
}

static void survey_destroy(void *data)
{
    g_ptr_array_unref(((struct survey *)data)->pools);
    g_free(data);
}

/* A lock is held whenever a thread waits for it. This is for how long one did, if they wait
 * independently of each other, and never all at once. */
static double time_with_waiters(const struct survey *survey, double elapsed)
{
    double threads = 0;
    FOR_EACH (const struct pool, pool, survey->pools)
        threads += pool->alive;
    double others = fmax(1, threads - 1);
    return elapsed * (1 - pow(fmax(0, 1 - survey->waited / elapsed / others), others));
}

static struct lock_use *lock_use_create(const struct lock *lock, const struct survey *survey,
                                        double elapsed)
{
    struct lock_use use = {
        .lock = lock,
        .waited = survey->waited,
        .waits = survey->waits,
        .compute_weight = 1,
    };
    /* Both are estimates, so neither may claim more time than others were seen to wait. */
    double kept_out = survey->waited / fmax(1, survey->width - 1);
    if (survey->compute > 0)
        use.compute_weight += fmin(survey->preempted, kept_out) / survey->compute;
    if (survey->shared > 0)
        use.shared_weight = fmin(1 / survey->width, survey->waited / survey->shared);
    double unseen = time_with_waiters(survey, elapsed) - survey->certain * use.compute_weight;
    if (survey->guessed > 0 && unseen > 0)
        use.guessed_weight = fmin(1, unseen / survey->guessed);
    return g_memdup2(&use, sizeof use);
}

static void lock_use_destroy(void *data)
{
    struct lock_use *use = data;
    tally_deinit(&use->holders);
    g_free(use);
}

double lock_use_weight(const struct lock_use *use, const struct site *site,
                       const struct held_lock *held)
{
    for (const struct held_lock *outer = held->outer; outer; outer = outer->outer)
        if (outer->lock == held->lock)
            return 0; /* a recursive lock is held once */
    if (held->guessed_in)
        return use->guessed_weight;
    if (held->shared)
        return use->shared_weight;
    return (site_activity(site) == ACTIVITY_COMPUTE ? use->compute_weight : 1) /
           MAX(held->lock->capacity, 1);
}

static void add_hold_time(struct lock_uses *uses, const struct site *site)
{
    for (const struct held_lock *held = site->held; held; held = held->outer) {
        struct lock_use *use = lock_uses_find(uses, held->lock);
        if (!use)
            continue;
        double seconds = site->seconds * lock_use_weight(use, site, held);
        use->held += seconds;
        use->guessed += held->guessed_in ? seconds : 0;
        tally_add(&use->holders, held->guessed_in ?: site_task(site), seconds);
    }
}

void lock_uses_init(struct lock_uses *uses, const struct run *run, const struct pools *pools)
{
    uses->all = g_ptr_array_new_with_free_func(lock_use_destroy);
    uses->by_lock = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) surveys = g_hash_table_new_full(NULL, NULL, NULL, survey_destroy);
    FOR_EACH (struct site, site, run->sites) {
        const struct pool *pool = pools_find(pools, site->thread);
        if (pool)
            survey_site(surveys, site, pool);
    }
    FOR_EACH (struct lock, lock, run->locks) {
        const struct survey *survey = g_hash_table_lookup(surveys, lock);
        if (!survey || lock->stands_for_many || !(survey->shared_by_threads || survey->waited > 0))
            continue;
        struct lock_use *use = lock_use_create(lock, survey, run->elapsed);
        use->index = uses->all->len;
        g_ptr_array_add(uses->all, use);
        g_hash_table_insert(uses->by_lock, lock, use);
    }
    FOR_EACH (struct site, site, run->sites)
        add_hold_time(uses, site);
}

void lock_uses_deinit(struct lock_uses *uses)
{
    g_ptr_array_unref(uses->all);
    g_hash_table_unref(uses->by_lock);
}

struct lock_use *lock_uses_find(const struct lock_uses *uses, const struct lock *lock)
{
    return g_hash_table_lookup(uses->by_lock, lock);
}
