#include "output/html/content_side.h"

#include "analysis/timeline.h"
#include "base/each.h"
#include "base/name.h"
#include "output/overview_text.h"
#include "output/site_json.h"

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
    const char *name = thread->name ? thread->name : "?";
    json_t *states = json_array();
    for (enum state state = 0; state < STATE_COUNT; state++)
        json_array_append_new(states, percents(lane, slices, state));
    return json_pack("{ss si so so so}", "name",
                     thread->count > 1 ? name_printf("%s ×%u", name, thread->count) : name, "id",
                     thread->tid, "start", json_from_number(thread->start), "end",
                     json_from_number(thread->end), "percents", states);
}

static json_t *timeline_of(const struct run *run)
{
    g_autoptr(Timeline) timeline = timeline_create(run, MOST_SLICES, MOST_LANES);
    if (!timeline)
        return json_null();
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
    for (enum state state = 0; state < STATE_COUNT; state++)
        json_array_append_new(states, json_from_number(overview->ledger[state]));
    return json_pack("{so so so}", "states", states, "total", json_from_number(overview->total),
                     "running", json_from_number(overview->running));
}

json_t *content_side(const struct overview *overview)
{
    const struct profile *profile = overview->profile;
    const struct run *newest = profile->runs->pdata[profile->runs->len - 1];
    json_t *side = json_object();
    json_put(side, "source", json_from_name(name_intern(profile->source)));
    json_put(side, "description", json_from_name(overview_description(overview)));
    json_put(side, "runs", json_integer(profile->runs->len));
    json_put(side, "ledger", ledger_of(overview));
    json_put(side, "timeline", timeline_of(newest));
    json_put(side, "facts", json_from_facts(newest));
    return side;
}
