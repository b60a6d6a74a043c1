#include "classify/waits.h"

#include "base/each.h"
#include "base/map.h"
#include "classify/blame.h"

#include <math.h>

/* Shares of a pool's time. Above the first it sets its own pace; below the second it is idle. */
static const double MOSTLY_WORKING = 0.5, HARDLY_WORKING = 0.1;

/* A parked thread is still woken to start and to stop. */
static const double PARKED_WAKE_UPS = 2;

enum {
    MAX_CHAIN = 8
};

struct wait_group {
    struct wait wait; /* first, so that a group is also its wait */
    struct tally waker_functions;
    bool in_op;
};

DEFINE_SET(wait, struct wait, activity)

static const char *object_of(const struct site *site)
{
    if (site->lock)
        return site->lock->name;
    return site->object ? site->object : site->file;
}

static void add_site(struct waits *waits, GHashTable *groups, const struct site *site,
                     const struct pools *pools)
{
    enum activity activity = site_activity(site);
    struct wait key = {
        .waiter = pools_find(pools, site->thread),
        .activity = activity,
        .state = site->state,
        .function = stack_blamed_function(site->stack),
        .object = object_of(site),
        .waker = activity == ACTIVITY_THREAD ? pools_find(pools, site->peer_thread) : NULL,
    };
    if (!key.waiter || activity < ACTIVITY_LOCK || activity == ACTIVITY_JOIN)
        return;
    struct wait_group *group =
        set_find_or_add(groups, waits->all, &(struct wait_group){.wait = key}, sizeof *group);
    group->wait.seconds += site->seconds - site_running(site);
    group->wait.calls += site_waits(site);
    group->in_op |= site->op != NULL;
    tally_add(&group->waker_functions, stack_blamed_function(site->peer_stack), site->seconds);
    g_hash_table_insert(waits->by_site, (void *)site, group);
}

static int compare_waits(const void *left, const void *right)
{
    const struct wait *a = ELEMENT(struct wait, left);
    const struct wait *b = ELEMENT(struct wait, right);
    return COMPARE(b->seconds, a->seconds);
}

static double working_share(const struct pool *pool)
{
    double total = 0;
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        total += activity == ACTIVITY_JOIN ? 0 : pool->seconds[activity];
    return total > 0 ? seconds_busy(pool->seconds) / total : 0;
}

static bool has_waiter(const GPtrArray *chain, const struct pool *pool)
{
    FOR_EACH (struct wait, wait, chain)
        if (wait->waiter == pool)
            return true;
    return false;
}

GPtrArray *waits_follow(const struct waits *waits, const struct wait *first)
{
    GPtrArray *chain = g_ptr_array_new();
    for (const struct wait *wait = first; wait && chain->len < MAX_CHAIN;) {
        g_ptr_array_add(chain, (void *)wait);
        const struct pool *waker = wait->waker;
        if (!waker || working_share(waker) >= MOSTLY_WORKING || has_waiter(chain, waker))
            break;
        wait = waits->main_by_pool->pdata[waker->index];
    }
    return chain;
}

bool wait_is_frequent(const struct wait *wait)
{
    return wait->calls > PARKED_WAKE_UPS * wait->waiter->threads->len;
}

bool wait_is_for_outside(const struct wait *wait)
{
    /* Barriers, and semaphores between processes, have no recorded waker. */
    return wait->activity == ACTIVITY_TIMER || wait->activity == ACTIVITY_PEER ||
           (wait->activity == ACTIVITY_THREAD && !wait->waker && !wait_is_frequent(wait));
}

/* Whether the waiter's pool has far more threads than work. */
static bool is_surplus(const struct waits *waits, const struct wait *wait)
{
    const struct pool *waiter = wait->waiter, *waker = wait->waker;
    if (working_share(waiter) >= HARDLY_WORKING)
        return false;
    if (!waker || waker == waiter || !wait_is_frequent(wait))
        return true;
    /* Clients of one busy thread wake it in their turn; workers that it feeds do not. */
    const struct wait *back = waits->main_by_pool->pdata[waker->index];
    return waiter->threads->len > waker->threads->len && !(back && back->waker == waiter);
}

static bool holds_work_up(const struct waits *waits, const struct wait_group *group)
{
    const struct wait *wait = &group->wait;
    if (wait->activity == ACTIVITY_LOCK || group->in_op)
        return true;
    if (wait_is_for_outside(wait) || is_surplus(waits, wait))
        return false;
    /* If the chain ends outside the run, there was no work to hold up. */
    g_autoptr(GPtrArray) chain = waits_follow(waits, wait);
    const struct wait *last = chain->pdata[chain->len - 1];
    return !wait_is_for_outside(last);
}

void waits_init(struct waits *waits, const struct run *run, const struct pools *pools)
{
    waits->all = g_ptr_array_new_with_free_func(g_free);
    waits->by_site = g_hash_table_new(NULL, NULL);
    waits->main_by_pool = g_ptr_array_new();
    g_ptr_array_set_size(waits->main_by_pool, (int)pools->all->len);
    g_autoptr(GHashTable) groups = wait_set_create();
    FOR_EACH (struct site, site, run->sites)
        add_site(waits, groups, site, pools);
    g_ptr_array_sort(waits->all, compare_waits);
    FOR_EACH (struct wait, wait, waits->all)
        if (!waits->main_by_pool->pdata[wait->waiter->index])
            waits->main_by_pool->pdata[wait->waiter->index] = wait;
    FOR_EACH (struct wait_group, group, waits->all) {
        group->wait.waker_function = tally_top(&group->waker_functions);
        tally_deinit(&group->waker_functions);
        group->wait.holds_up = holds_work_up(waits, group);
    }
}

void waits_deinit(struct waits *waits)
{
    g_ptr_array_unref(waits->all);
    g_hash_table_unref(waits->by_site);
    g_ptr_array_unref(waits->main_by_pool);
}
