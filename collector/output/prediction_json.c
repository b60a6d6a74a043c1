#include "output/prediction_json.h"

#include "output/json.h"
#include "output/limit_json.h"

static json_t *json_from_speedups(const GArray *speedups)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < speedups->len; i++) {
        const struct speedup *speedup = &g_array_index(speedups, struct speedup, i);
        json_array_append_new(array, json_pack("{s:s, s:o}", "function", speedup->function,
                                               "percent", json_from_number(speedup->cut * 100)));
    }
    return array;
}

static json_t *json_from_reappearances(const GArray *reappears)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < reappears->len; i++) {
        const struct reappearance *in = &g_array_index(reappears, struct reappearance, i);
        json_t *object = json_object();
        json_object_set_new(object, "state", json_from_name(state_name(in->state)));
        json_object_set_new(object, "thread", json_from_name(in->pool));
        json_object_set_new(object, "function", json_from_name(in->function));
        json_object_set_new(object, "waiting_for", json_from_name(in->awaited.name));
        json_object_set_new(object, "seconds", json_from_number(in->seconds));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *with_outcome(json_t *object, const struct prediction *prediction)
{
    json_object_set_new(object, "change", json_from_number(prediction->change));
    json_object_set_new(object, "interval", json_from_interval(prediction->low, prediction->high));
    json_object_set_new(object, "bounds", json_from_warnings(prediction->bounds));
    json_object_set_new(object, "amdahl_change", json_from_number(prediction->amdahl));
    json_object_set_new(object, "limit", json_from_limit(&prediction->limit_after));
    return object;
}

json_t *prediction_json(const struct prediction *prediction, const GPtrArray *input_warnings)
{
    json_t *document = with_outcome(json_document(), prediction);
    json_object_set_new(document, "limit_before", json_from_limit(&prediction->limit_before));
    json_object_set_new(document, "faster", json_from_speedups(prediction->speedups));
    json_object_set_new(document, "cpu_share", json_from_number(prediction->cpu_share));
    json_object_set_new(document, "elapsed_s", json_from_number(prediction->elapsed));
    json_object_set_new(document, "saved_s", json_from_number(prediction->saved));
    json_object_set_new(document, "reappears", json_from_reappearances(prediction->reappears));
    json_t *warnings = json_from_warnings(input_warnings);
    json_t *remarks = json_from_warnings(prediction->remarks);
    json_array_extend(warnings, remarks);
    json_decref(remarks);
    json_object_set_new(document, "warnings", warnings);
    return document;
}

json_t *ranking_json(const struct ranking *ranking, const GPtrArray *input_warnings)
{
    json_t *functions = json_array();
    for (unsigned i = 0; i < ranking->functions->len; i++) {
        const struct ranked_function *ranked =
            &g_array_index(ranking->functions, struct ranked_function, i);
        json_array_append_new(functions,
                              json_pack("{s:s, s:o, s:o, s:o}", "function",
                                        prediction_function(ranked->removed), "cpu_share",
                                        json_from_number(ranked->removed->cpu_share), "halved",
                                        with_outcome(json_object(), ranked->halved), "removed",
                                        with_outcome(json_object(), ranked->removed)));
    }
    json_t *document = json_document();
    json_object_set_new(document, "functions", functions);
    json_object_set_new(document, "limit", limit_json(ranking->limit));
    json_object_set_new(document, "warnings", json_from_warnings(input_warnings));
    return document;
}
