#include "render/json/limit.h"

#include "base/each.h"
#include "render/json/json.h"

json_t *json_from_limit(const struct limit *limit)
{
    static const char *const kinds[] = {
        [LIMIT_LOCK] = "lock",       [LIMIT_THREAD] = "thread",       [LIMIT_CPUS] = "cpus",
        [LIMIT_OUTSIDE] = "outside", [LIMIT_UNEXPLAINED] = "unknown",
    };
    if (limit->kind == LIMIT_UNKNOWN)
        return json_null();
    return json_pack("{s:s, s:o, s:o, s:o}", "kind", kinds[limit->kind], "name",
                     json_from_name(limit->name), "busy", json_from_number(limit->busy), "count",
                     json_from_count(limit->count));
}

static json_t *json_from_resource(const struct resource *resource)
{
    json_t *uses = json_array();
    FOR_EACH_ITEM (const struct tally_entry, use, resource->uses) {
        json_array_append_new(uses, json_pack("{s:s, s:o}", "function", use->name, "share",
                                              json_from_number(use->seconds)));
    }
    json_t *object = json_from_limit(&resource->limit);
    json_put(object, "waited_s", json_from_number(resource->waited));
    json_put(object, "used_by", uses);
    return object;
}

static json_t *json_from_wait(const struct wait *wait)
{
    static const char *const kinds[ACTIVITY_COUNT] = {
        [ACTIVITY_LOCK] = "lock",
        [ACTIVITY_THREAD] = "thread",
        [ACTIVITY_TIMER] = "timer",
        [ACTIVITY_PEER] = "peer",
    };
    json_t *object = json_object();
    json_put(object, "waiter", json_from_name(wait->waiter->name));
    json_put(object, "function", json_from_name(wait->function));
    json_put(object, "for", json_from_name(kinds[wait->activity]));
    json_put(object, "object", json_from_name(wait->object));
    json_put(object, "waker", json_from_name(wait->waker ? wait->waker->name : NULL));
    json_put(object, "waker_function", json_from_name(wait->waker_function));
    json_put(object, "seconds", json_from_number(wait->seconds));
    return object;
}

json_t *limit_json(const struct limit_analysis *analysis)
{
    if (analysis->limit.kind == LIMIT_UNKNOWN)
        return json_null();
    json_t *resources = json_array(), *chain = json_array();
    FOR_EACH (struct resource, resource, analysis->resources)
        json_array_append_new(resources, json_from_resource(resource));
    FOR_EACH (struct wait, wait, analysis->chain)
        json_array_append_new(chain, json_from_wait(wait));
    json_t *object = json_from_limit(&analysis->limit);
    json_put(object, "resources", resources);
    json_put(object, "chain", chain);
    return object;
}
