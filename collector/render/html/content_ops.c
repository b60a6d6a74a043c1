#include "render/html/content_ops.h"

#include "render/json/json.h"
#include "report/words.h"

#define NANOSECOND 1e-9

enum {
    MOST_OPS = 50
};

static json_t *buckets_of(const struct histogram *histogram)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < HISTOGRAM_BUCKETS; i++)
        if (histogram->buckets[i])
            json_array_append_new(list, json_pack("[ffI]", histogram_bucket_start(i) * NANOSECOND,
                                                  histogram_bucket_start(i + 1) * NANOSECOND,
                                                  (json_int_t)histogram->buckets[i]));
    return list;
}

static json_t *latency_of(const struct latency *latency)
{
    if (!latency || !latency->histogram.count)
        return json_null();
    json_t *statistics = json_array();
    for (enum statistic statistic = 0; statistic < STATISTIC_COUNT; statistic++)
        json_array_append_new(statistics,
                              json_pack("{ss so sb}", "name", statistic_name(statistic), "seconds",
                                        json_from_number(latency->seconds[statistic]), "settled",
                                        latency_is_settled(latency, statistic)));
    return json_pack("{so so so ss}", "count", json_from_count(latency->count), "statistics",
                     statistics, "buckets", buckets_of(&latency->histogram), "tail",
                     words_tail(latency));
}

json_t *content_latencies(const GPtrArray *latencies)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < MIN(latencies->len, MOST_OPS); i++) {
        const struct latency *latency = latencies->pdata[i];
        json_array_append_new(list, json_pack("{ss s[o] s[]}", "name", latency->op, "latencies",
                                              latency_of(latency), "verdicts"));
    }
    return list;
}

json_t *content_op_changes(const GPtrArray *changes)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < MIN(changes->len, MOST_OPS); i++) {
        const struct op_change *change = changes->pdata[i];
        json_t *verdicts = json_array();
        for (enum statistic statistic = 0; statistic < STATISTIC_COUNT; statistic++)
            json_array_append_new(verdicts,
                                  json_string(verdict_name(change->outcomes[statistic].verdict)));
        json_array_append_new(list,
                              json_pack("{ss s[oo] so}", "name", change->op, "latencies",
                                        latency_of(change->latency[SIDE_A]),
                                        latency_of(change->latency[SIDE_B]), "verdicts", verdicts));
    }
    return list;
}
