#include "model/window.h"

#include "base/each.h"
#include "base/map.h"

#include <math.h>

/* What the events put inside the window. */
struct share {
    double seconds, count;
};

struct thread_share {
    double seconds[STATE_COUNT];   /* by events */
    double eventless[STATE_COUNT]; /* over the whole run, at sites that have no events */
    double sampled_scale, eventless_scale, allocator_scale;
};

static void clip_events(struct run *run, double from, double to, GHashTable *shares)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < run->events->len; i++) {
        struct event event = g_array_index(run->events, struct event, i);
        double start = MAX(event.start, from), end = MIN(event.start + event.seconds, to);
        bool is_instant = event.seconds <= 0 && start == event.start && start < to;
        if (end <= start && !is_instant)
            continue;
        struct share *share = map_slot(shares, event.site, sizeof *share);
        /* A single call that reaches into the window is one call of it. */
        double part = is_instant || event.count == 1 ? 1 : (end - start) / event.seconds;
        share->seconds += end - start;
        share->count += event.count * part;
        g_array_index(run->events, struct event, kept++) = (struct event){
            event.site, start - from, end - start, (unsigned)ceil(event.count * part)};
    }
    g_array_set_size(run->events, kept);
}

/* The run queue, `other` and the like: known for the thread's life as a whole. */
static bool is_eventless(const struct site *site)
{
    return site->samples == 0 && site->seconds > 0;
}

static double sum(const double seconds[STATE_COUNT])
{
    double total = 0;
    FOR_EACH_STATE (state)
        total += seconds[state];
    return total;
}

/* Time that events do not cover is divided as it is over the thread's whole life. */
static void narrow_thread(struct thread *thread, struct thread_share *share, double from, double to,
                          bool is_recorded)
{
    double span = thread->end - thread->start;
    double start = CLAMP(thread->start, from, to), end = CLAMP(thread->end, from, to);
    double sampled = share->seconds[STATE_CPU] + share->seconds[STATE_ALLOCATOR];
    double timed = sum(share->seconds) - sampled, eventless = sum(share->eventless);
    double lived = span > 0 ? thread->lifetime * (end - start) / span : 0;
    double untimed = MAX(lived - timed, 0);

    bool samples_fill_it = sampled > 0 && (sampled > untimed || eventless <= 0);
    share->sampled_scale =
        is_recorded && thread->count == 1 && samples_fill_it ? untimed / sampled : 1;
    double left = is_recorded ? MAX(untimed - sampled * share->sampled_scale, 0) : 0;
    share->eventless_scale = eventless > 0 ? MIN(left / eventless, 1) : 0;
    double allocator = share->seconds[STATE_ALLOCATOR] * share->sampled_scale;
    share->allocator_scale = thread->ledger[STATE_ALLOCATOR] > 0
                                 ? MIN(allocator / thread->ledger[STATE_ALLOCATOR], 1)
                             : thread->lifetime > 0 ? lived / thread->lifetime
                                                    : 0;

    FOR_EACH_STATE (state)
        thread->ledger[state] =
            share->seconds[state] * (state_is_timed(state) ? 1 : share->sampled_scale) +
            share->eventless[state] * share->eventless_scale;
    thread->ledger[STATE_OTHER] += left - eventless * share->eventless_scale;
    thread->lifetime = sum(thread->ledger);
    thread->start = start - from;
    thread->end = end - from;
    thread->on_cpu = 0;
}

static void narrow_site(struct site *site, const struct share *share,
                        const struct thread_share *of_thread)
{
    double before = site->seconds;
    if (is_eventless(site)) {
        site->seconds *= of_thread->eventless_scale;
    } else if (site->state == STATE_ALLOCATOR && (site->calls > 0 || site->bytes > 0)) {
        double scale = site->byte_samples > 0 ? fmin(share->count / site->calls, 1)
                                              : of_thread->allocator_scale;
        for (enum value value = 0; value < VALUE_COUNT; value++)
            site->values[value] *= scale;
        site->calls_estimated = true;
    } else {
        site->seconds =
            share->seconds * (state_is_timed(site->state) ? 1 : of_thread->sampled_scale);
        site->samples = isnan(site->samples) ? NAN : share->count;
        site->calls = site->call && !site->is_sampled ? share->count : site->calls;
        site->waits_seen *= before > 0 ? site->seconds / before : 0;
    }
    site->on_cpu = before > 0 ? site->on_cpu * site->seconds / before : 0;
    if (site->thread)
        ((struct thread *)site->thread)->on_cpu += site->on_cpu;
}

/* Ops' details may still refer to a site that has nothing in the window. */
static void drop_empty_sites(struct run *run, GHashTable *shares)
{
    FOR_EACH (struct op, op, run->ops)
        for (unsigned i = 0; i < op->details->len; i++)
            map_slot(shares, g_array_index(op->details, struct op_detail, i).site,
                     sizeof(struct share));
    for (unsigned i = run->sites->len; i-- > 0;) {
        const struct site *site = run->sites->pdata[i];
        if (site->seconds <= 0 && !(site->calls > 0) && !(site->bytes > 0) &&
            !g_hash_table_contains(shares, site))
            g_ptr_array_remove_index_fast(run->sites, i);
    }
}

static void narrow_counters(struct run *run)
{
    struct counters *counters = &run->counters;
    counters_forget_sums(counters);
    counters->cpu = run->imported ? NAN : 0;
    FOR_EACH (struct thread, thread, run->threads)
        counters->cpu += thread->on_cpu;
    counters->allocated_bytes = counters->allocations = run->has_bytes_by_site ? 0 : NAN;
    FOR_EACH (struct site, site, run->sites) {
        counters->allocated_bytes += site->bytes;
        counters->allocations += site->allocations;
    }
    run->is_window = true;
}

void run_keep_window(struct run *run, double from, double to)
{
    from = CLAMP(from, 0, run->elapsed);
    to = CLAMP(to, from, run->elapsed);
    g_autoptr(GHashTable) shares = map_create();
    g_autoptr(GHashTable) threads = map_create();
    clip_events(run, from, to, shares);

    static const struct share nothing;
    FOR_EACH (struct site, site, run->sites) {
        struct thread_share *of_thread = map_slot(threads, site->thread, sizeof *of_thread);
        const struct share *share = g_hash_table_lookup(shares, site) ?: &nothing;
        of_thread->sampled_scale = 1;
        of_thread->seconds[site->state] += share->seconds;
        of_thread->eventless[site->state] += is_eventless(site) ? site->seconds : 0;
    }
    FOR_EACH (struct thread, thread, run->threads)
        narrow_thread(thread, map_slot(threads, thread, sizeof(struct thread_share)), from, to,
                      !run->imported);
    FOR_EACH (struct site, site, run->sites)
        narrow_site(site, g_hash_table_lookup(shares, site) ?: &nothing,
                    g_hash_table_lookup(threads, site->thread));
    drop_empty_sites(run, shares);
    narrow_counters(run);

    run->started += from;
    run->elapsed = to - from;
    run->events_from = MAX(run->events_from - from, 0);
}
