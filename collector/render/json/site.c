#include "render/json/site.h"

#include "base/each.h"
#include "classify/blame.h"

enum {
    MOST_PARTS = 10
};

json_t *json_from_amount(const struct amount *amount)
{
    json_t *object = json_object();
    json_put(object, "seconds", json_from_number(amount->weight)); /* whatever the unit */
    json_put(object, "value", json_from_number(amount->weight));
    json_put(object, "on_cpu_s", json_from_number(amount->on_cpu));
    json_put(object, "samples", json_from_count(amount->samples));
    json_put(object, "calls", json_from_count(amount->calls));
    json_put(object, "calls_estimated", json_boolean(amount->calls_estimated));
    json_put(object, "sampled", json_boolean(amount->sampled + amount->unwrapped > 0));
    json_put(object, "still_waiting", json_boolean(amount->still_waiting));
    return object;
}

json_t *json_from_site(const struct entry *entry, const struct amount *amount)
{
    const char *peer = stack_blamed_function(entry->peer_stack);
    bool is_lock = entry->state == STATE_LOCK;
    json_t *site = json_object();
    json_put(site, "state", json_string(state_name(entry->state)));
    json_put(site, "function", json_from_name(entry->function));
    json_put(site, "stack", json_from_stack(entry->stack));
    json_object_update_new(site, json_from_amount(amount));
    json_put(site, "interval", json_null());
    json_put(site, "call", json_from_name(entry->call));
    json_put(site, "lock", json_from_name(entry->lock));
    json_put(site, "holder", json_from_name(is_lock ? peer : NULL));
    json_put(site, "file", json_from_name(entry->file));
    json_put(site, "object", json_from_name(entry->object));
    json_put(site, "reason", json_from_name(entry->reason));
    json_put(site, "waker", json_from_name(is_lock ? NULL : peer));
    return site;
}

static json_t *from_parts(const GArray *parts)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < MIN(parts->len, MOST_PARTS); i++) {
        const struct part *part = &g_array_index(parts, struct part, i);
        json_array_append_new(
            list, json_pack("{ssso}", "name", part->name, "share", json_from_number(part->share)));
    }
    return list;
}

json_t *json_from_hotspot(const struct hotspot *hotspot)
{
    static const char *const keys[ASPECT_COUNT] = {
        [ASPECT_CALLER] = "callers", [ASPECT_FUNCTION] = "functions",
        [ASPECT_CALL] = "calls",     [ASPECT_FILE] = "files",
        [ASPECT_LOCK] = "locks",     [ASPECT_PEER] = "peers",
        [ASPECT_REASON] = "reasons", [ASPECT_POOL] = "threads",
        [ASPECT_INSIDE] = "inside",  [ASPECT_LIBRARY_CALL] = "library_calls",
    };
    struct entry entry = *hotspot->main;
    entry.function = hotspot->function;
    entry.stack = hotspot->stack;
    json_t *site = json_from_site(&entry, &hotspot->amount[SIDE_A]), *parts = json_object();
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
        json_put(parts, keys[aspect], from_parts(hotspot->parts[aspect]));
    json_put(site, "parts", parts);
    return site;
}

static json_t *from_one_latency(const struct latency *latency)
{
    static const char *const keys[STATISTIC_COUNT] = {"mean_s", "p50_s",  "p95_s",
                                                      "p99_s",  "p999_s", "max_s"};
    json_t *op = json_object(), *too_few = json_array(), *tail = json_array();
    json_put(op, "name", json_from_name(latency->op));
    json_put(op, "labels", json_from_name(latency->labels));
    json_put(op, "count", json_from_count(latency->count));
    for (enum statistic statistic = 0; statistic < STATISTIC_COUNT; statistic++) {
        json_put(op, keys[statistic], json_from_number(latency->seconds[statistic]));
        if (!latency_is_settled(latency, statistic))
            json_array_append_new(too_few, json_string(statistic_name(statistic)));
    }
    json_put(op, "too_few_for", too_few);
    json_put(op, "on_cpu_s", json_from_number(latency->on_cpu));
    json_put(op, "tail_s", json_from_number(latency->tail.seconds));
    json_put(op, "tail_on_cpu_s", json_from_number(latency->tail.on_cpu));
    FOR_EACH (struct hotspot, hotspot, latency->tail.hotspots)
        json_array_append_new(tail, json_from_hotspot(hotspot));
    json_put(op, "tail", tail);
    return op;
}

json_t *json_from_latency(const struct latency *latency)
{
    if (!latency)
        return json_null();
    json_t *op = from_one_latency(latency), *by_labels = json_array();
    FOR_EACH (struct latency, part, latency->by_labels)
        json_array_append_new(by_labels, from_one_latency(part));
    json_put(op, "by_labels", by_labels);
    return op;
}

json_t *json_from_overview_ledger(const struct overview *overview)
{
    return profile_is_recording(overview->profile) ? json_from_ledger(overview->ledger)
                                                   : json_null();
}

json_t *json_from_facts(const struct run *run)
{
    json_t *facts = json_object();
    FOR_EACH (struct fact, fact, run->facts)
        json_put(facts, fact->key, json_from_name(fact->value));
    return facts;
}

json_t *json_from_counters(const struct counters *counters)
{
    json_t *object = json_object();
    FOR_EACH_COUNTER (counter)
        json_put(object, counter_key(counter), json_from_count(counters->values[counter]));
    json_put(object, "instructions_per_cycle",
             json_from_number(counters->instructions / counters->cycles));
    return object;
}

json_t *json_from_memory(const struct counters *counters)
{
    static const enum counter wanted[] = {COUNTER_ALLOCATED_BYTES, COUNTER_ALLOCATIONS,
                                          COUNTER_PEAK_RSS, COUNTER_MINOR_FAULTS,
                                          COUNTER_MAJOR_FAULTS};
    json_t *object = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
        json_put(object, counter_key(wanted[i]), json_from_count(counters->values[wanted[i]]));
    return object;
}
