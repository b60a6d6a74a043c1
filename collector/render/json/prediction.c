#include "render/json/results.h"

#include "base/each.h"
#include "render/json/limit.h"

static json_t *json_from_speedups(const GArray *speedups)
{
    json_t *array = json_array();
    FOR_EACH_ITEM (const struct speedup, speedup, speedups) {
        json_array_append_new(array, json_pack("{s:s, s:o}", "function", speedup->function,
                                               "percent", json_from_number(speedup->cut * 100)));
    }
    return array;
}

static json_t *json_from_reappearances(const GArray *reappears)
{
    json_t *array = json_array();
    FOR_EACH_ITEM (const struct reappearance, in, reappears) {
        json_t *object = json_object();
        json_put(object, "state", json_from_name(state_name(in->state)));
        json_put(object, "thread", json_from_name(in->pool));
        json_put(object, "function", json_from_name(in->function));
        json_put(object, "waiting_for", json_from_name(in->awaited.name));
        json_put(object, "seconds", json_from_number(in->seconds));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *with_outcome(json_t *object, const struct prediction *prediction)
{
    json_put(object, "change", json_from_number(prediction->change));
    json_put(object, "interval", json_from_interval(prediction->low, prediction->high));
    json_put(object, "bounds", json_from_warnings(prediction->bounds));
    json_put(object, "amdahl_change", json_from_number(prediction->amdahl));
    json_put(object, "limit", json_from_limit(&prediction->limit_after));
    return object;
}

static json_t *json_from_measurement(const struct measurement *measurement)
{
    json_t *object = json_object();
    json_put(object, "change", json_from_number(measurement->change));
    json_put(object, "interval", json_from_interval(measurement->low, measurement->high));
    json_put(object, "void", json_from_warnings(measurement->voids));
    json_put(object, "pairs", json_from_count(measurement->pairs));
    static const char *const arms[ARM_COUNT] = {"plain_s", "control_s", "treatment_s"};
    for (enum arm arm = 0; arm < ARM_COUNT; arm++) {
        json_t *outcomes = json_array();
        FOR_EACH_ITEM (double, outcome, measurement->outcomes[arm])
            json_array_append_new(outcomes, json_from_number(*outcome));
        json_put(object, arms[arm], outcomes);
    }
    json_put(object, "stretch", json_from_number(measurement->stretch));
    json_put(object, "slowed_share", json_from_number(measurement->slowed_share));
    json_put(object, "reappears", json_from_reappearances(measurement->reappears));
    return object;
}

json_t *prediction_json(const struct prediction *prediction, const struct measurement *measurement,
                        const GPtrArray *input_warnings)
{
    json_t *document = with_outcome(json_document(), prediction);
    json_put(document, "limit_before", json_from_limit(&prediction->limit_before));
    json_put(document, "faster", json_from_speedups(prediction->speedups));
    json_put(document, "cpu_share", json_from_number(prediction->cpu_share));
    json_put(document, "elapsed_s", json_from_number(prediction->elapsed));
    json_put(document, "saved_s", json_from_number(prediction->saved));
    json_put(document, "reappears", json_from_reappearances(prediction->reappears));
    if (measurement)
        json_put(document, "measured", json_from_measurement(measurement));
    json_t *warnings = json_from_warnings(input_warnings);
    json_t *remarks = json_from_warnings(prediction->remarks);
    json_array_extend(warnings, remarks);
    json_decref(remarks);
    json_put(document, "warnings", warnings);
    return document;
}

json_t *ranking_json(const struct ranking *ranking, const GPtrArray *input_warnings)
{
    json_t *functions = json_array();
    FOR_EACH_ITEM (const struct ranked_function, ranked, ranking->functions) {
        json_array_append_new(functions,
                              json_pack("{s:s, s:o, s:o, s:o}", "function",
                                        prediction_function(ranked->removed), "cpu_share",
                                        json_from_number(ranked->removed->cpu_share), "halved",
                                        with_outcome(json_object(), ranked->halved), "removed",
                                        with_outcome(json_object(), ranked->removed)));
    }
    json_t *document = json_document();
    json_put(document, "functions", functions);
    json_put(document, "limit", limit_json(ranking->limit));
    json_put(document, "warnings", json_from_warnings(input_warnings));
    return document;
}
