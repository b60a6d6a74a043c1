#include "predict/demand.h"

#include "base/each.h"
#include "base/map.h"
#include "predict/phases.h"

#include <math.h>

struct part {
    const struct pool *pool;
    target_set targets;
    struct demand demand;
};

/* A site on its way into the phases. */
struct source {
    const struct site *site;
    const struct pool *pool;
    target_set targets;
    double in_events;
};

/* What is gathered for each phase along with its parts. */
struct gathering {
    struct phase *phase;
    GHashTable *parts;  /* the set of those in the phase */
    GHashTable *active; /* thread to its active seconds */
    double *work;       /* by pool index */
};

void demand_add(struct demand *sum, const struct demand *demand, double factor)
{
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        sum->seconds[activity] += factor * demand->seconds[activity];
    sum->cpu += factor * demand->cpu;
    sum->allocator += factor * demand->allocator;
    sum->for_threads += factor * demand->for_threads;
    sum->for_outside += factor * demand->for_outside;
    sum->wake_ups += factor * demand->wake_ups;
    for (unsigned i = 0; i < MAX_QUEUES; i++) {
        sum->locks[i].held += factor * demand->locks[i].held;
        sum->locks[i].preempted += factor * demand->locks[i].preempted;
        sum->locks[i].waited += factor * demand->locks[i].waited;
        sum->locks[i].waits += factor * demand->locks[i].waits;
    }
}

static void demand_add_site(struct demand *demand, const struct demands *demands,
                            const struct site *site, double share)
{
    double seconds = share * site->seconds, calls = share * site_waits(site);
    seconds_add_site(demand->seconds, site, share);
    demand->cpu += share * site_running(site);
    demand->allocator += site->state == STATE_ALLOCATOR ? seconds : 0;
    double blocked = seconds - share * site_running(site);
    const struct wait *wait = g_hash_table_lookup(demands->usage->waits.by_site, site);
    if (wait && wait->activity == ACTIVITY_THREAD && wait->holds_up) {
        demand->for_threads += blocked;
        demand->wake_ups += calls;
    } else if (wait && (wait->activity == ACTIVITY_THREAD || wait->activity == ACTIVITY_PEER)) {
        demand->for_outside += blocked;
    }
    for (unsigned i = 0; i < demands->lock_count; i++) {
        const struct lock_use *use = demands->locks[i];
        for (const struct held_lock *held = site->held; held; held = held->outer)
            if (held->lock == use->lock) {
                double weight = lock_use_weight(use, site, held);
                demand->locks[i].held += seconds * weight;
                demand->locks[i].preempted += seconds * fmax(0, weight - 1);
            }
        if (site->state == STATE_LOCK && site->lock == use->lock) {
            demand->locks[i].waited += seconds;
            demand->locks[i].waits += calls;
        }
    }
}

DEFINE_SET(part, struct part, targets)

static void gather(const struct demands *demands, struct gathering *into,
                   const struct source *source, double share)
{
    const struct site *site = source->site;
    struct part key = {.pool = source->pool, .targets = source->targets};
    struct part *part = set_find_or_add(into->parts, into->phase->parts, &key, sizeof key);
    demand_add_site(&part->demand, demands, site, share);

    double *of_thread = map_slot(into->active, site->thread, sizeof(double[ACTIVITY_COUNT]));
    seconds_add_site(of_thread, site, share);
    if (source->in_events > 0)
        into->work[source->pool->index] += share * site_working(site);
}

static double overlap(const struct phase *phase, double start, double end)
{
    return fmax(0, fmin(end, phase->end) - fmax(start, phase->start));
}

static double event_seconds_in_run(const struct event *event, const struct run *run)
{
    return overlap(&(struct phase){.end = run->elapsed}, event->start,
                   event->start + event->seconds);
}

static void gather_events(const struct demands *demands, struct gathering *gatherings,
                          GHashTable *sources)
{
    const struct run *run = demands->usage->run;
    const struct event *events = (const struct event *)run->events->data;
    for (unsigned i = 0; i < run->events->len; i++) {
        struct source *source = g_hash_table_lookup(sources, events[i].site);
        if (source)
            source->in_events += event_seconds_in_run(&events[i], run);
    }
    for (unsigned i = 0; i < run->events->len; i++) {
        const struct source *source = g_hash_table_lookup(sources, events[i].site);
        for (unsigned p = 0; source && p < demands->phases->len; p++) {
            double seconds =
                overlap(gatherings[p].phase, events[i].start, events[i].start + events[i].seconds);
            if (seconds > 0)
                gather(demands, &gatherings[p], source, seconds / source->in_events);
        }
    }
}

/* Time with no events, such as that on the run queue, goes where its pool worked. */
static void gather_undated(const struct demands *demands, struct gathering *gatherings,
                           const struct source *source)
{
    unsigned count = demands->phases->len, pool = source->pool->index;
    double work = 0;
    for (unsigned p = 0; p < count; p++)
        work += gatherings[p].work[pool];
    for (unsigned p = 0; p < count; p++) {
        const struct phase *phase = gatherings[p].phase;
        double share = work > 0 ? gatherings[p].work[pool] / work
                                : (phase->end - phase->start) / demands->usage->run->elapsed;
        if (share > 0)
            gather(demands, &gatherings[p], source, share);
    }
}

static void measure_widths(const struct demands *demands, const struct gathering *gathering)
{
    struct phase *phase = gathering->phase;
    FOR_EACH (struct pool, pool, demands->usage->pools.all) {
        double total[ACTIVITY_COUNT] = {0}, most = 0;
        FOR_EACH (struct thread, thread, pool->threads) {
            double *seconds = g_hash_table_lookup(gathering->active, thread);
            if (!seconds)
                continue;
            seconds_settle_untraced(seconds);
            for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
                total[activity] += seconds[activity];
            most = fmax(most, thread->count > 1 ? 0 : seconds_active(seconds));
        }
        phase->alive[pool->index] = pool_threads_alive(pool, phase->start, phase->end);
        phase->width[pool->index] = pool_width(phase->alive[pool->index], total, most);
    }
}

static void gather_sites(const struct demands *demands, struct gathering *gatherings,
                         const struct targets *targets)
{
    const struct run *run = demands->usage->run;
    g_autoptr(GPtrArray) in_order = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct site, site, run->sites) {
        struct source source = {.site = site,
                                .pool = pools_find(&demands->usage->pools, site->thread),
                                .targets = targets_of(targets, site)};
        /* The wait follows from the model, but the cost of the call goes with its caller. */
        if (site->state == STATE_LOCK)
            source.targets = targets_on_path(targets, site->stack);
        if (!source.pool)
            continue;
        g_ptr_array_add(in_order, g_memdup2(&source, sizeof source));
        g_hash_table_insert(sources, site, in_order->pdata[in_order->len - 1]);
    }
    if (demands->phases->len > 1)
        gather_events(demands, gatherings, sources);
    FOR_EACH (struct source, source, in_order)
        if (!(source->in_events > 0))
            gather_undated(demands, gatherings, source);
}

static int compare_locks(const void *left, const void *right)
{
    const struct lock_use *a = ELEMENT(struct lock_use, left);
    const struct lock_use *b = ELEMENT(struct lock_use, right);
    return COMPARE(b->held + b->waited, a->held + a->waited);
}

static void choose_locks(struct demands *demands)
{
    g_autoptr(GPtrArray) locks = g_ptr_array_new();
    g_ptr_array_extend(locks, demands->usage->locks.all, NULL, NULL);
    g_ptr_array_sort(locks, compare_locks);
    demands->lock_count = MIN(locks->len, MAX_QUEUES);
    for (unsigned i = 0; i < demands->lock_count; i++)
        demands->locks[i] = locks->pdata[i];
}

static struct phase *phase_create(double start, double end, unsigned pool_count)
{
    struct phase phase = {start, end, g_new(double, pool_count), g_new(double, pool_count),
                          g_ptr_array_new_with_free_func(g_free)};
    return g_memdup2(&phase, sizeof phase);
}

static void phase_destroy(void *data)
{
    struct phase *phase = data;
    g_free(phase->width);
    g_free(phase->alive);
    g_ptr_array_unref(phase->parts);
    g_free(phase);
}

void demands_init(struct demands *demands, const struct usage *usage, const struct targets *targets)
{
    *demands = (struct demands){.usage = usage,
                                .pool_count = usage->pools.all->len,
                                .phases = g_ptr_array_new_with_free_func(phase_destroy)};
    choose_locks(demands);
    g_autoptr(GArray) cuts = phases_find(usage);
    unsigned count = cuts->len - 1;
    g_autofree struct gathering *gatherings = g_new0(struct gathering, count);
    for (unsigned p = 0; p < count; p++) {
        gatherings[p] = (struct gathering){
            phase_create(g_array_index(cuts, double, p), g_array_index(cuts, double, p + 1),
                         demands->pool_count),
            part_set_create(), map_create(), g_new0(double, demands->pool_count)};
        g_ptr_array_add(demands->phases, gatherings[p].phase);
    }
    gather_sites(demands, gatherings, targets);
    for (unsigned p = 0; p < count; p++) {
        measure_widths(demands, &gatherings[p]);
        g_hash_table_unref(gatherings[p].active);
        g_hash_table_unref(gatherings[p].parts);
        g_free(gatherings[p].work);
    }
}

void demands_deinit(struct demands *demands)
{
    g_ptr_array_unref(demands->phases);
}

struct demand *demands_in_phase(const struct demands *demands, const struct phase *phase,
                                const double *cuts)
{
    struct demand *by_pool = g_new0(struct demand, demands->pool_count);
    g_autofree double *computed = g_new0(double, demands->pool_count);
    FOR_EACH (struct part, part, phase->parts) {
        demand_add(&by_pool[part->pool->index], &part->demand,
                   cuts ? targets_time_left(part->targets, cuts) : 1);
        computed[part->pool->index] += part->demand.seconds[ACTIVITY_COMPUTE];
    }
    for (unsigned i = 0; i < demands->pool_count; i++) {
        double *seconds = by_pool[i].seconds;
        /* Page faults and stolen time come with computing, and go with it. */
        if (computed[i] > 0)
            seconds[ACTIVITY_UNTRACED] *= seconds[ACTIVITY_COMPUTE] / computed[i];
        seconds_settle_untraced(seconds);
    }
    return by_pool;
}
