#include "bottleneck/limit.h"

#include "base/each.h"
#include "classify/blame.h"

#include <math.h>

enum {
    MAX_RESOURCES = 8,
    MAX_USES = 3,
};

/* Shares of the run below which a resource or a wait is not worth a line. */
static const double NOTABLE_USE = 0.05, NOTABLE_WAIT = 0.1;

static bool same_resource(const struct limit *a, const struct limit *b)
{
    if (a->kind == LIMIT_THREAD && b->kind == LIMIT_THREAD)
        return a->pool.id.program == b->pool.id.program && a->pool.id.label == b->pool.id.label &&
               a->pool.stage == b->pool.stage;
    return a->kind == b->kind && a->name == b->name;
}

bool limit_is_known(const struct limit *limit)
{
    return limit->kind != LIMIT_UNKNOWN && limit->kind != LIMIT_UNEXPLAINED;
}

bool limit_moved(const struct limit *before, const struct limit *after)
{
    return limit_is_known(before) && limit_is_known(after) && !same_resource(before, after);
}

unsigned limit_typical(const struct limit *limits, unsigned count)
{
    unsigned typical = 0;
    int most_alike = 0, least_lopsided = 0;
    for (unsigned i = 0; i < count; i++) {
        int alike = 0, balance = 0;
        for (unsigned j = 0; j < count; j++) {
            if (!same_resource(&limits[i], &limits[j]))
                continue;
            alike++;
            balance += COMPARE(limits[j].busy, limits[i].busy);
        }
        if (alike > most_alike || (alike == most_alike && ABS(balance) < least_lopsided)) {
            typical = i;
            most_alike = alike;
            least_lopsided = ABS(balance);
        }
    }
    return typical;
}

static void resource_destroy(void *data)
{
    struct resource *resource = data;
    g_array_unref(resource->uses);
    g_free(resource);
}

static void add_resource(GPtrArray *resources, struct limit limit, double waited,
                         const struct tally *uses)
{
    struct resource resource = {limit, waited, tally_largest(uses, MAX_USES)};
    for (unsigned i = 0; i < resource.uses->len; i++)
        g_array_index(resource.uses, struct tally_entry, i).seconds /= uses->total;
    g_ptr_array_add(resources, g_memdup2(&resource, sizeof resource));
}

static void add_resources(GPtrArray *resources, const struct usage *usage, const struct load *load)
{
    g_autofree double *waited_for = g_new0(double, usage->pools.all->len);
    FOR_EACH (struct wait, wait, usage->waits.all)
        if (wait->waker && wait->holds_up)
            waited_for[wait->waker->index] += wait->seconds;
    double runqueue = 0;
    FOR_EACH (struct pool, pool, usage->pools.all) {
        add_resource(resources, load_of_pool(load, pool), waited_for[pool->index], &pool->work);
        runqueue += pool->seconds[ACTIVITY_RUNQUEUE];
    }
    FOR_EACH (struct lock_use, use, usage->locks.all)
        add_resource(resources, load_of_lock(load, use), use->waited, &use->holders);
    struct limit cpus = load_of_cpus(load, usage);
    if (cpus.kind == LIMIT_UNKNOWN)
        return;
    struct tally running = {0};
    FOR_EACH (struct site, site, usage->run->sites)
        tally_add(&running, site_task(site), site_running(site));
    add_resource(resources, cpus, runqueue, &running);
    tally_deinit(&running);
}

static int compare_resources(const void *left, const void *right)
{
    const struct resource *a = ELEMENT(struct resource, left);
    const struct resource *b = ELEMENT(struct resource, right);
    return COMPARE(b->limit.busy, a->limit.busy);
}

static const struct resource *find_resource(const struct limit_analysis *analysis,
                                            enum limit_kind kind, const char *name)
{
    FOR_EACH (struct resource, resource, analysis->resources)
        if (resource->limit.kind == kind && resource->limit.name == name)
            return resource;
    return NULL;
}

static void keep_notable_resources(struct limit_analysis *analysis)
{
    for (unsigned i = analysis->resources->len; i-- > 0;) {
        const struct resource *resource = analysis->resources->pdata[i];
        bool named = resource == analysis->limiting || resource == analysis->chain_end ||
                     resource->limit.kind == LIMIT_CPUS;
        if (!named && (i >= MAX_RESOURCES || resource->limit.busy < NOTABLE_USE))
            g_ptr_array_remove_index(analysis->resources, i);
    }
    unsigned own = 0;
    FOR_EACH (struct resource, resource, analysis->resources)
        own += resource->limit.kind != LIMIT_CPUS;
    analysis->alone = own == 1;
}

/* The longest chain among those that start with a notable wait that holds work up. */
static GPtrArray *choose_chain(const struct usage *usage, const struct limit *limit)
{
    if (limit->kind == LIMIT_OUTSIDE)
        return waits_follow(&usage->waits, usage_main_wait(usage));
    const struct wait *first = NULL;
    unsigned longest = 0;
    FOR_EACH (struct wait, wait, usage->waits.all) {
        if (!wait->holds_up || wait->seconds < NOTABLE_WAIT * usage->run->elapsed)
            continue;
        g_autoptr(GPtrArray) chain = waits_follow(&usage->waits, wait);
        if (chain->len > longest) {
            first = wait;
            longest = chain->len;
        }
    }
    return waits_follow(&usage->waits, first);
}

static const struct resource *find_chain_end(const struct limit_analysis *analysis)
{
    if (analysis->chain->len == 0)
        return NULL;
    const struct wait *last = analysis->chain->pdata[analysis->chain->len - 1];
    if (last->activity == ACTIVITY_LOCK)
        return find_resource(analysis, LIMIT_LOCK, last->object);
    return last->waker ? find_resource(analysis, LIMIT_THREAD, last->waker->name) : NULL;
}

static void describe(struct limit_analysis *analysis, const struct usage *usage)
{
    struct load load;
    load_init_measured(&load, usage);
    add_resources(analysis->resources, usage, &load);
    load_deinit(&load);
    g_ptr_array_sort(analysis->resources, compare_resources);
    g_ptr_array_extend_and_steal(analysis->chain, choose_chain(usage, &analysis->limit));
    analysis->limiting = find_resource(analysis, analysis->limit.kind, analysis->limit.name);
    analysis->chain_end = find_chain_end(analysis);
    keep_notable_resources(analysis);
}

static struct limit measured_limit(const struct usage *usage)
{
    struct load load;
    load_init_measured(&load, usage);
    struct limit limit = load_limit(&load, usage);
    load_deinit(&load);
    return limit;
}

struct limit_analysis *limit_analyse(const struct profile *profile)
{
    struct limit_analysis *analysis = g_new0(struct limit_analysis, 1);
    analysis->limit = (struct limit){.kind = LIMIT_UNKNOWN, .busy = NAN, .count = NAN};
    analysis->resources = g_ptr_array_new_with_free_func(resource_destroy);
    analysis->chain = g_ptr_array_new();
    analysis->usages = g_ptr_array_new_with_free_func((GDestroyNotify)usage_destroy);
    if (!profile_is_recording(profile) || profile->partial || profile->runs->len == 0)
        return analysis;
    g_autofree struct limit *limits = g_new(struct limit, profile->runs->len);
    for (unsigned i = 0; i < profile->runs->len; i++) {
        g_ptr_array_add(analysis->usages, usage_create(profile->runs->pdata[i]));
        limits[i] = measured_limit(analysis->usages->pdata[i]);
    }
    unsigned typical = limit_typical(limits, profile->runs->len);
    analysis->limit = limits[typical];
    if (analysis->limit.kind != LIMIT_UNKNOWN)
        describe(analysis, analysis->usages->pdata[typical]);
    return analysis;
}

void limit_analysis_destroy(struct limit_analysis *analysis)
{
    if (!analysis)
        return;
    g_ptr_array_unref(analysis->resources);
    g_ptr_array_unref(analysis->chain);
    g_ptr_array_unref(analysis->usages);
    g_free(analysis);
}
