#include "render/html/content_side.h"

#include "aggregate/timeline.h"
#include "base/each.h"
#include "base/name.h"
#include "classify/threads.h"
#include "render/json/json.h"

#include <math.h>

enum {
    MOST_SLICES = 300,
    MOST_LANES = 100,
};

/* Null if the thread was never in that state. */
static json_t *percents(const struct lane *lane, unsigned slices, enum state state)
{
    json_t *list = json_array();
    bool seen = false;
    for (unsigned slice = 0; slice < slices; slice++) {
        long percent = lround(100 * lane->shares[slice][state]);
        json_array_append_new(list, json_integer(percent));
        seen |= percent > 0;
    }
    if (seen)
        return list;
    json_decref(list);
    return json_null();
}

static json_t *lane_of(const struct lane *lane, unsigned slices)
{
    const struct thread *thread = lane->thread;
    json_t *states = json_array(), *slow = json_array();
    FOR_EACH_STATE (state)
        json_array_append_new(states, percents(lane, slices, state));
    for (unsigned slice = 0; slice < slices; slice++) {
        const struct event *call = lane->slow_calls[slice];
        if (call)
            json_array_append_new(slow, json_pack("[isf]", slice, call->site->op, call->seconds));
    }
    return json_pack("{ss si so so so so}", "name", thread_title(thread), "id", thread->tid,
                     "start", json_from_number(thread->start), "end", json_from_number(thread->end),
                     "percents", states, "slowOps", slow);
}

static json_t *timeline_of(const struct run *run, const GPtrArray *latencies)
{
    g_autoptr(Timeline) timeline = timeline_create(run, MOST_SLICES, MOST_LANES);
    if (!timeline)
        return json_null();
    timeline_mark_slow_ops(timeline, run, latencies);
    json_t *lanes = json_array();
    FOR_EACH (struct lane, lane, timeline->lanes)
        json_array_append_new(lanes, lane_of(lane, timeline->slices));
    return json_pack("{sf sf si si so}", "from", timeline->from, "sliceSeconds",
                     timeline->slice_seconds, "slices", timeline->slices, "threads",
                     run->threads->len, "lanes", lanes);
}

static json_t *ledger_of(const struct overview *overview)
{
    if (!profile_is_recording(overview->profile) || !(overview->total > 0))
        return json_null();
    json_t *states = json_array();
    FOR_EACH_STATE (state)
        json_array_append_new(states, json_from_number(overview->ledger[state]));
    return states;
}

json_t *content_side(const struct overview *overview)
{
    const struct profile *profile = overview->profile;
    return json_pack("{ss si so so}", "source", profile->source, "runs", profile->runs->len,
                     "ledger", ledger_of(overview), "timeline",
                     timeline_of(profile_newest_run(profile), overview->latencies));
}
