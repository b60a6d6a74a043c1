#include "push/backlog.h"

#include "base/each.h"
#include "model/site_set.h"

#include <math.h>

/* Weights by state, labels and call path, kept as the sites of a run, whose `elapsed` is
 * how far it has been read. */
struct totals {
    struct run *run;
    GHashTable *set;
};

static struct totals *totals_create(void)
{
    struct totals totals = {run_create(), site_set_create()};
    totals.run->elapsed = 0;
    return g_memdup2(&totals, sizeof totals);
}

static void totals_destroy(void *data)
{
    struct totals *totals = data;
    g_hash_table_unref(totals->set);
    run_destroy(totals->run);
    g_free(totals);
}

static struct site *totals_add(struct totals *totals, const struct site *site, double weight)
{
    struct site part = {
        .state = site->state, .stack = site->stack, .labels = site->labels, .seconds = weight};
    return site_set_add(totals->set, totals->run, &part);
}

GHashTable *backlog_create(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, totals_destroy);
}

static void batch_destroy(void *data)
{
    struct batch *batch = data;
    g_array_unref(batch->increments);
    g_free(batch);
}

static int by_state_and_labels(const void *left, const void *right)
{
    const struct site *a = ELEMENT(struct site, left), *b = ELEMENT(struct site, right);
    return (int)a->state - (int)b->state ?: g_strcmp0(a->labels, b->labels);
}

static struct batch describe_run(const struct profile *profile, const struct run *run, double seen)
{
    const struct process *first = run->processes->len ? run->processes->pdata[0] : NULL;
    return (struct batch){
        .unit = profile->unit,
        .program = run_fact(run, "program") ?: (first ? first->name : NULL),
        .from = run->started + fmin(seen, run->elapsed),
        .until = run->started + run->elapsed,
        .sample_period = run->sample_period,
    };
}

static void collect_run(GPtrArray *batches, struct totals *acknowledged,
                        const struct profile *profile, const struct run *run)
{
    struct totals *now = totals_create();
    FOR_EACH (struct site, site, run->sites)
        totals_add(now, site,
                   profile_weight(profile, site) * (profile_is_in_seconds(profile) ? 1e9 : 1));
    g_ptr_array_sort(now->run->sites, by_state_and_labels);

    struct batch model = describe_run(profile, run, acknowledged->run->elapsed), *batch = NULL;
    FOR_EACH (struct site, site, now->run->sites) {
        double *count = &totals_add(acknowledged, site, 0)->seconds;
        struct increment increment = {site->stack, round(site->seconds - *count), count};
        if (increment.weight <= 0)
            continue;
        if (!batch || batch->state != site->state || batch->labels != site->labels) {
            batch = g_memdup2(&model, sizeof model);
            batch->state = site->state;
            batch->labels = site->labels;
            batch->increments = g_array_new(false, false, sizeof increment);
            g_ptr_array_add(batches, batch);
        }
        g_array_append_val(batch->increments, increment);
    }
    acknowledged->run->elapsed = fmax(acknowledged->run->elapsed, run->elapsed);
    totals_destroy(now);
}

GPtrArray *backlog_collect(GHashTable *backlog, const struct profile *profile)
{
    GPtrArray *batches = g_ptr_array_new_with_free_func(batch_destroy);
    FOR_EACH (struct run, run, profile->runs) {
        struct totals *acknowledged = g_hash_table_lookup(backlog, run->id);
        if (!acknowledged) {
            acknowledged = totals_create();
            g_hash_table_insert(backlog, (void *)run->id, acknowledged);
        }
        collect_run(batches, acknowledged, profile, run);
    }
    return batches;
}

void backlog_acknowledge(const struct increment *increments, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *increments[i].acknowledged += increments[i].weight;
}
