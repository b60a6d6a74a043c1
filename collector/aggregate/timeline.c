#include "aggregate/timeline.h"

#include "base/each.h"
#include "classify/threads.h"

#include <math.h>
#include <shiftprof_dump.h>

#define GRAIN_SECONDS (DUMP_EVENT_GRAIN_NS / 1e9)

static void lane_destroy(void *data)
{
    struct lane *lane = data;
    g_free(lane->shares);
    g_free((void *)lane->slow_calls);
    g_free(lane);
}

/* Calls that were merged into one event lay anywhere within a grain of its start. */
static double event_end(const struct event *event)
{
    double end = event->start + event->seconds;
    if (event->count < 2)
        return end;
    return fmax(end, fmin(event->start + GRAIN_SECONDS, event->site->thread->end));
}

static void add_event(const struct timeline *timeline, struct lane *lane, const struct event *event)
{
    double start = (event->start - timeline->from) / timeline->slice_seconds;
    double end = (event_end(event) - timeline->from) / timeline->slice_seconds;
    if (!(end > start && start < timeline->slices))
        return;
    double density = event->seconds / timeline->slice_seconds / (end - start);
    for (unsigned slice = (unsigned)fmax(start, 0); slice < fmin(end, timeline->slices); slice++)
        lane->shares[slice][event->site->state] +=
            density * (fmin(end, slice + 1) - fmax(start, slice));
}

/* A sample stands for time around it, and so can overfill a slice. */
static void cap_shares(double shares[STATE_COUNT])
{
    double sum = 0;
    FOR_EACH_STATE (state)
        sum += shares[state];
    FOR_EACH_STATE (state)
        shares[state] /= fmax(sum, 1);
}

static void fill_lanes(struct timeline *timeline, const struct run *run, unsigned most_lanes)
{
    g_autoptr(GPtrArray) threads = threads_busiest_first(run);
    g_autoptr(GHashTable) by_thread = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < MIN(threads->len, most_lanes); i++) {
        struct lane *lane = g_new(struct lane, 1);
        lane->thread = threads->pdata[i];
        lane->shares = g_malloc0_n(timeline->slices, sizeof *lane->shares);
        lane->slow_calls = g_new0(const struct event *, timeline->slices);
        g_ptr_array_add(timeline->lanes, lane);
        g_hash_table_insert(by_thread, threads->pdata[i], lane);
    }
    FOR_EACH_ITEM (const struct event, event, run->events) {
        struct lane *lane = g_hash_table_lookup(by_thread, event->site->thread);
        if (lane)
            add_event(timeline, lane, event);
    }
    FOR_EACH (struct lane, lane, timeline->lanes)
        for (unsigned slice = 0; slice < timeline->slices; slice++)
            cap_shares(lane->shares[slice]);
}

struct timeline *timeline_create(const struct run *run, unsigned most_slices, unsigned most_lanes)
{
    double from = fmax(run->events_from, 0), span = run->elapsed - from;
    if (!run->events->len || !run->threads->len || !(span > 0))
        return NULL;
    struct timeline *timeline = g_new(struct timeline, 1);
    timeline->from = from;
    timeline->slices = (unsigned)CLAMP(span / GRAIN_SECONDS, 1, most_slices);
    timeline->slice_seconds = span / timeline->slices;
    timeline->lanes = g_ptr_array_new_with_free_func(lane_destroy);
    fill_lanes(timeline, run, most_lanes);
    return timeline;
}

static void mark_slow_call(const struct timeline *timeline, const struct lane *lane,
                           const struct event *event)
{
    double start = (event->start - timeline->from) / timeline->slice_seconds;
    double end = fmin(start + event->seconds / timeline->slice_seconds, timeline->slices);
    for (unsigned slice = (unsigned)CLAMP(start, 0, timeline->slices); slice < end; slice++)
        if (!lane->slow_calls[slice] || lane->slow_calls[slice]->seconds < event->seconds)
            lane->slow_calls[slice] = event;
}

void timeline_mark_slow_ops(struct timeline *timeline, const struct run *run,
                            const GPtrArray *latencies)
{
    g_autoptr(GHashTable) by_op = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct latency, latency, latencies)
        g_hash_table_insert(by_op, (void *)latency->op, latency);
    FOR_EACH_ITEM (const struct event, event, run->events) {
        const struct latency *latency = g_hash_table_lookup(by_op, event->site->op);
        if (!latency || event->count != 1 || !state_is_timed(event->site->state) ||
            event->site->is_sampled || !(event->seconds > latency->seconds[STATISTIC_P99]))
            continue;
        FOR_EACH (struct lane, lane, timeline->lanes)
            if (lane->thread == event->site->thread)
                mark_slow_call(timeline, lane, event);
    }
}

void timeline_destroy(struct timeline *timeline)
{
    if (!timeline)
        return;
    g_ptr_array_unref(timeline->lanes);
    g_free(timeline);
}
