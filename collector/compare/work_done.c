#include "compare/work_done.h"

#include "base/each.h"
#include "base/map.h"
#include "base/name.h"
#include "classify/activity.h"

#include <math.h>

/* A timer ends runs this close together. Several counts that agree allow for a coarser one. */
#define SAME_LENGTH 0.03
#define SAME_LENGTH_ROUGHLY NOTABLE_CHANGE

struct count {
    const char *call;
    double calls[SIDE_COUNT];
};

static double log_ratio(const struct count *count)
{
    return log(count->calls[SIDE_B] / count->calls[SIDE_A]);
}

static int smaller_ratio_first(const void *left, const void *right)
{
    const struct count *a = left, *b = right;
    return COMPARE(log_ratio(a), log_ratio(b)) ?: strcmp(a->call, b->call);
}

/* The pool that was busiest on both sides. If its calls are as before, so is the work, and any
 * other count that changed is the change itself: an earlier stage of a pipeline, say. */
static const struct pool_total *pace_setter(const struct aggregate *aggregate)
{
    const struct pool_total *busiest = NULL;
    double most = 0;
    FOR_EACH (struct pool_total, pool, aggregate->pools) {
        double active = fmin(pool->active[SIDE_A], pool->active[SIDE_B]);
        busiest = active > most ? pool : busiest;
        most = fmax(most, active);
    }
    return busiest;
}

/* Of its calls that do work, and that both sides made often. Waits come and go with the load. */
static GArray *frequent_calls(const struct aggregate *aggregate)
{
    const struct pool_total *pool = pace_setter(aggregate);
    /* Where the time at work changed too, fewer allocations are only part of that change. */
    bool counts_allocator =
        fabs(log(aggregate->working[SIDE_B] / aggregate->working[SIDE_A])) < log(FLOOR_WORK_DONE);
    g_autoptr(GHashTable) by_call = map_create();
    FOR_EACH (struct entry, entry, aggregate->entries) {
        if (entry->pool != pool || !entry->call || !activity_is_work(entry->activity) ||
            (entry->is_running_part && entry->state != STATE_IO) ||
            (entry->state == STATE_ALLOCATOR && !counts_allocator))
            continue;
        struct count *count = MAP_AT(struct count, by_call, entry->call);
        count->call = entry->call;
        FOR_EACH_SIDE (side)
            count->calls[side] += fmax(entry->amount[side].calls, 0);
    }
    GArray *counts = g_array_new(false, false, sizeof(struct count));
    FOR_EACH_VALUE (struct count, count, by_call)
        if (fmin(count->calls[SIDE_A], count->calls[SIDE_B]) >= COUNTED_CALLS)
            g_array_append_vals(counts, count, 1);
    g_array_sort(counts, smaller_ratio_first);
    return counts;
}

static struct work_done by_ops(const GPtrArray *ops)
{
    FOR_EACH (struct op_change, change, ops) {
        const struct latency *a = change->latency[SIDE_A], *b = change->latency[SIDE_B];
        if (a && b && fabs(log(b->count / a->count)) > log(FLOOR_SAME_COUNT))
            return (struct work_done){name_printf("instances of %s", change->op),
                                      {a->count, b->count}};
    }
    return (struct work_done){0};
}

struct work_done work_done_compare(const struct comparison *comparison)
{
    const struct outcome *outcome = &comparison->outcome;
    double gap =
        fabs(outcome->metric.kind == METRIC_ELAPSED
                 ? outcome->change
                 : comparison->sides[SIDE_B].elapsed / comparison->sides[SIDE_A].elapsed - 1);
    /* For another outcome, a different count is the change itself, unless a load set it. */
    bool follows_load = outcome->metric.kind == METRIC_ELAPSED ||
                        (metric_adds_up(outcome->metric) &&
                         profile_newest_run(comparison->sides[SIDE_A].profile)->is_server);
    if (!follows_load || outcome->basis != BASIS_PER_RUN || !(gap < SAME_LENGTH_ROUGHLY))
        return (struct work_done){0};
    if (comparison->ops->len)
        return by_ops(comparison->ops);

    /* Two counts in three must have moved together: one among many may be the change itself. */
    g_autoptr(GArray) counts = frequent_calls(comparison->aggregate);
    if (!counts->len || (counts->len < 3 && gap >= SAME_LENGTH))
        return (struct work_done){0};
    const struct count *median = &g_array_index(counts, struct count, counts->len / 2);
    unsigned agreeing = 0;
    FOR_EACH_ITEM (struct count, count, counts)
        agreeing += log_ratio(count) * copysign(1, log_ratio(median)) > log(FLOOR_WORK_DONE);
    if (3 * agreeing < 2 * counts->len)
        return (struct work_done){0};
    return (struct work_done){name_printf("%s calls", median->call),
                              {median->calls[SIDE_A], median->calls[SIDE_B]}};
}
