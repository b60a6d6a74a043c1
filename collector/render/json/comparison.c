#include "render/json/results.h"

#include "base/each.h"
#include "render/json/limit.h"
#include "render/json/site.h"
#include "report/headline.h"
#include "report/words.h"

#include <math.h>

/* {"a", "b"}. Takes both references. */
static json_t *both(json_t *a, json_t *b)
{
    return json_pack("{soso}", "a", a, "b", b);
}

static json_t *from_outcome(const struct outcome *outcome)
{
    json_t *object = json_object();
    json_put(object, "metric", json_string(metric_name(outcome->metric, outcome->basis)));
    json_put(object, "unit", json_string(metric_unit(outcome->metric)));
    json_put(object, "a", json_from_number(outcome->mean[SIDE_A]));
    json_put(object, "b", json_from_number(outcome->mean[SIDE_B]));
    json_put(object, "change", json_from_number(outcome->change));
    json_put(object, "interval", json_from_interval(outcome->low, outcome->high));
    json_put(object, "verdict", json_string(verdict_name(outcome->verdict)));
    json_put(object, "min_effect", json_from_number(outcome->min_effect));
    json_put(object, "interleaved", json_boolean(outcome->paired));
    json_put(object, "correlation", json_from_number(outcome->correlation));
    json_put(object, "runs_needed",
             outcome->runs_needed ? json_integer(outcome->runs_needed) : json_null());
    json_put(
        object, "values",
        both(json_from_series(outcome->values[SIDE_A]), json_from_series(outcome->values[SIDE_B])));
    return object;
}

static json_t *from_finding(const struct finding *finding)
{
    static const char *const scopes[] = {"own", "callees", "common"};
    const struct hotspot *hotspot = &finding->hotspot;
    const struct amount *a = &hotspot->amount[SIDE_A], *b = &hotspot->amount[SIDE_B];
    json_t *site = json_from_hotspot(hotspot);
    struct amount change = {
        .weight = hotspot->change,
        .on_cpu = b->on_cpu - a->on_cpu,
        .calls = isnan(a->calls) && isnan(b->calls) ? NAN : fmax(b->calls, 0) - fmax(a->calls, 0),
        .samples = a->samples + b->samples,
        .calls_estimated = a->calls_estimated || b->calls_estimated,
        .still_waiting = a->still_waiting || b->still_waiting,
    };
    json_object_update_new(site, json_from_amount(&change));
    json_put(site, "interval", json_from_interval(finding->low, finding->high));
    json_put(site, "where", json_string(words_finding_where(finding)));
    json_put(site, "scope", json_string(scopes[finding->scope]));
    json_object_update_new(site, both(json_from_amount(a), json_from_amount(b)));
    return site;
}

static json_t *from_findings(const GPtrArray *findings)
{
    json_t *sites = json_array();
    FOR_EACH (struct finding, finding, findings)
        json_array_append_new(sites, from_finding(finding));
    return sites;
}

static json_t *from_allocations(const GPtrArray *findings)
{
    json_t *sites = findings ? from_findings(findings) : json_array(), *site;
    size_t i;
    json_array_foreach(sites, i, site)
    {
        json_object_set(site, "bytes", json_object_get(site, "value"));
        json_object_set(site, "allocations", json_object_get(site, "calls"));
        json_object_del(site, "seconds");
        json_object_del(json_object_get(site, "a"), "seconds");
        json_object_del(json_object_get(site, "b"), "seconds");
    }
    return sites;
}

static void put_counters(json_t *diff, const struct counter_changes *changes)
{
    const struct counters *a = &changes->sides[SIDE_A], *b = &changes->sides[SIDE_B];
    json_t *memory = both(json_from_memory(a), json_from_memory(b));
    json_put(memory, "shrank", from_allocations(changes->allocations.shrank));
    json_put(memory, "grew", from_allocations(changes->allocations.grew));
    json_put(diff, "memory", memory);
    json_put(diff, "counters", both(json_from_counters(a), json_from_counters(b)));
}

static json_t *from_moves(const GPtrArray *moves)
{
    json_t *list = json_array();
    FOR_EACH (struct move, move, moves)
        json_array_append_new(list, json_pack("{ssssssss?ss?}", "from", move->from, "to", move->to,
                                              "kind", move_kind_name(move->kind), "old_caller",
                                              move->old_caller, "new_caller", move->new_caller));
    return list;
}

static json_t *from_ops(const GPtrArray *ops)
{
    json_t *list = json_array();
    FOR_EACH (struct op_change, change, ops) {
        json_t *op = both(json_from_latency(change->latency[SIDE_A]),
                          json_from_latency(change->latency[SIDE_B]));
        json_t *outcomes = json_object();
        for (enum statistic statistic = 0; statistic < STATISTIC_COUNT; statistic++)
            json_put(outcomes, statistic_name(statistic),
                     from_outcome(&change->outcomes[statistic]));
        json_put(op, "name", json_from_name(change->op));
        json_put(op, "outcomes", outcomes);
        json_array_append_new(list, op);
    }
    return list;
}

static json_t *from_limits(const struct comparison *comparison)
{
    const struct limit_analysis *a = comparison->sides[SIDE_A].limit;
    const struct limit_analysis *b = comparison->sides[SIDE_B].limit;
    json_t *limits = both(limit_json(a), limit_json(b));
    json_put(limits, "moved", json_boolean(limit_moved(&a->limit, &b->limit)));
    json_put(limits, "amdahl_change", json_from_number(comparison->explanation.amdahl_change));
    return limits;
}

static json_t *from_input(const struct overview *overview)
{
    const GPtrArray *runs = overview->profile->runs;
    json_t *input = json_object();
    json_put(input, "source", json_from_name(overview->profile->source));
    json_put(input, "runs", json_integer(runs->len));
    json_put(input, "elapsed_s", json_from_number(overview->elapsed));
    json_put(input, "work", json_from_count(overview->work));
    json_put(input, "complete", json_boolean(overview->complete));
    json_put(input, "allocations", json_from_count(overview->counters.allocations));
    json_put(input, "allocated_bytes", json_from_count(overview->counters.allocated_bytes));
    json_put(input, "provenance", json_from_facts(runs->pdata[runs->len - 1]));
    return input;
}

static json_t *from_explanation(const struct comparison *comparison)
{
    struct headline headline = headline_of(comparison);
    return json_pack("{ssss}", "kind", explanation_kind_name(comparison->explanation.kind), "text",
                     words_joined((struct phrase){headline.lead, headline.rest}));
}

json_t *comparison_json(const struct comparison *comparison)
{
    const struct findings *findings = &comparison->findings;
    const struct overview *a = &comparison->sides[SIDE_A], *b = &comparison->sides[SIDE_B];
    const double *cost = comparison->agent_cost, *threads = comparison->explanation.parallelism;
    json_t *diff = json_document();
    json_put(diff, "basis", json_string(basis_name(comparison->basis)));
    json_put(diff, "unit", json_from_name(comparison->unit));
    json_put(diff, "verdict", json_string(verdict_name(comparison->outcome.verdict)));
    json_put(diff, "outcome", from_outcome(&comparison->outcome));
    json_put(diff, "duet", json_boolean(comparison->experiment && comparison->experiment->is_duet));
    json_put(diff, "explanation", from_explanation(comparison));
    json_put(diff, "parallelism",
             both(json_from_number(threads[SIDE_A]), json_from_number(threads[SIDE_B])));
    json_put(diff, "control",
             isnan(comparison->control.change) ? json_null() : from_outcome(&comparison->control));
    json_put(diff, "agent_cost",
             both(json_from_number(cost[SIDE_A]), json_from_number(cost[SIDE_B])));
    json_put(diff, "tested", json_boolean(findings->tested));
    json_put(diff, "seen_once", json_boolean(findings->seen_once));
    json_put(diff, "sites_tested", json_integer(findings->sites_tested));
    json_put(diff, "reach", json_from_number(findings->reach));
    json_put(diff, "shrank", from_findings(findings->shrank));
    json_put(diff, "grew", from_findings(findings->grew));
    json_put(diff, "slack", from_findings(findings->slack));
    json_put(diff, "reappeared_share", json_from_number(findings->reappeared_share));
    json_put(diff, "common_factor", json_from_number(findings->common_factor));
    json_put(diff, "moved", from_moves(comparison->moves));
    json_put(diff, "ledger", both(json_from_overview_ledger(a), json_from_overview_ledger(b)));
    json_put(diff, "limit", from_limits(comparison));
    put_counters(diff, &comparison->counters);
    json_put(diff, "ops", from_ops(comparison->ops));
    json_put(diff, "inputs", both(from_input(a), from_input(b)));
    json_put(diff, "warnings", json_from_warnings(comparison->warnings));
    return diff;
}
