#include "render/html/content.h"

#include "base/each.h"
#include "render/html/content_paths.h"
#include "render/html/content_side.h"
#include "render/json/json.h"
#include "report/sections.h"
#include "report/words.h"

#include <math.h>

#define NANOSECOND 1e-9

static json_t *spans_of(const GArray *spans)
{
    static const char *const styles[] = {NULL, "strong", "faint", "shrank", "grew", "caution"};
    json_t *list = json_array();
    FOR_EACH_ITEM (struct span, span, spans)
        json_array_append_new(list, json_pack("[ss*]", span->text, styles[span->style]));
    return list;
}

static json_t *block_of(const struct block *block)
{
    static const char *const kinds[] = {"outcome", "verdict", "headline", "paragraph",
                                        "warning", "note",    "table"};
    json_t *rows = json_array();
    FOR_EACH (struct table_row, row, block->rows) {
        json_t *notes = json_array();
        FOR_EACH (const char, note, row->notes)
            json_array_append_new(notes, json_string(note));
        json_array_append_new(rows, json_pack("{so so so ss* sb}", "cells", spans_of(row->cells),
                                              "notes", notes, "bar", json_from_number(row->bar),
                                              "name", row->function, "isHeading", row->is_heading));
    }
    return json_pack("{ss so ss so}", "kind", kinds[block->kind], "spans", spans_of(block->spans),
                     "columns", block->columns, "rows", rows);
}

static json_t *sections_of(const GPtrArray *document)
{
    json_t *list = json_array();
    FOR_EACH (struct section, section, document) {
        if (!section->blocks->len)
            continue;
        json_t *blocks = json_array();
        FOR_EACH (struct block, block, section->blocks)
            json_array_append_new(blocks, block_of(block));
        json_array_append_new(list, json_pack("{ss ss? ss? so}", "id", section->id, "title",
                                              section->title, "subtitle", section->subtitle,
                                              "blocks", blocks));
    }
    return list;
}

static json_t *buckets_of(const struct latency *latency)
{
    json_t *list = json_array();
    for (unsigned i = 0; latency && i < HISTOGRAM_BUCKETS; i++)
        if (latency->histogram.buckets[i])
            json_array_append_new(list, json_pack("[ffI]", histogram_bucket_start(i) * NANOSECOND,
                                                  histogram_bucket_start(i + 1) * NANOSECOND,
                                                  (json_int_t)latency->histogram.buckets[i]));
    return list;
}

/* With the section that the report would have if this were its only op. */
static json_t *op_of(const char *name, json_t *buckets, void *op,
                     void (*add_section)(GPtrArray *document, const GPtrArray *ops))
{
    g_autoptr(GPtrArray) document = document_create();
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, op);
    add_section(document, alone);
    return json_pack("{ss so so}", "name", name, "buckets", buckets, "sections",
                     sections_of(document));
}

/* `after` may be NULL. */
static json_t *common_content(const GPtrArray *document, const struct overview *before,
                              const struct overview *after)
{
    const struct profile *profile = before->profile;
    json_t *states = json_array();
    FOR_EACH_STATE (state)
        json_array_append_new(states, json_pack("{ss ss}", "name", state_name(state), "meaning",
                                                state_info(state)->meaning));
    bool has_states =
        profile_gives_states(profile) && (!after || profile_gives_states(after->profile));
    return json_pack("{ss ss ss ss ss so so sb s[oo*]}", "version", SHIFTPROF_VERSION, "unit",
                     profile->unit, "weightNoun", weight_noun(profile), "basis",
                     basis_phrase(before->basis), "frameKind", profile_frame_kind(profile),
                     "sections", sections_of(document), "states", states, "hasStates", has_states,
                     "sides", content_side(before), after ? content_side(after) : NULL);
}

static json_t *runs_of(const struct outcome *outcome)
{
    if (isnan(outcome->change))
        return json_null();
    return json_pack("{s[oo] s[oo] sb ss}", "values", json_from_series(outcome->values[SIDE_A]),
                     json_from_series(outcome->values[SIDE_B]), "means",
                     json_from_number(outcome->mean[SIDE_A]),
                     json_from_number(outcome->mean[SIDE_B]), "paired", outcome->paired, "unit",
                     metric_unit(outcome->metric));
}

static json_t *outcome_of(const struct comparison *comparison)
{
    const struct outcome *outcome = &comparison->outcome;
    return json_pack("{ss so so so so so}", "verdict", verdict_name(outcome->verdict), "runs",
                     runs_of(outcome), "control", runs_of(&comparison->control), "change",
                     json_from_number(outcome->change), "interval",
                     json_from_interval(outcome->low, outcome->high), "minEffect",
                     json_from_number(outcome->min_effect));
}

static json_t *findings_of(const GPtrArray *findings)
{
    json_t *list = json_array();
    FOR_EACH (struct finding, finding, findings) {
        const struct hotspot *hotspot = &finding->hotspot;
        json_array_append_new(list,
                              json_pack("{si ss ss ss s[oo] so}", "state", hotspot->state, "name",
                                        hotspot->function, "where", words_finding_where(finding),
                                        "details", words_finding_details(finding), "weights",
                                        json_from_number(hotspot->amount[SIDE_A].weight),
                                        json_from_number(hotspot->amount[SIDE_B].weight), "change",
                                        json_from_number(hotspot->change)));
    }
    return list;
}

json_t *html_content_of_comparison(const struct comparison *comparison, const GPtrArray *document)
{
    const struct findings *findings = &comparison->findings;
    json_t *content =
        common_content(document, &comparison->sides[SIDE_A], &comparison->sides[SIDE_B]);
    json_put(content, "outcome", outcome_of(comparison));
    json_put(content, "shift",
             json_pack("{sb so so so so}", "tested", findings->tested, "shrank",
                       findings_of(findings->shrank), "grew", findings_of(findings->grew), "saved",
                       json_from_number(findings->saved), "added",
                       json_from_number(findings->added)));
    json_put(content, "paths", content_paths(comparison->aggregate, findings));
    g_autoptr(GPtrArray) changes = op_changes_largest_first(comparison->ops);
    json_t *ops = json_array();
    FOR_EACH (struct op_change, change, changes) {
        json_t *buckets = json_pack("[oo]", buckets_of(change->latency[SIDE_A]),
                                    buckets_of(change->latency[SIDE_B]));
        json_array_append_new(ops, op_of(change->op, buckets, change, op_changes_section));
    }
    json_put(content, "ops", ops);
    if (comparison->experiment)
        json_put(content, "commands",
                 json_pack("[s?s?]", comparison->experiment->command_a,
                           comparison->experiment->command_b));
    return content;
}

json_t *html_content_of_summary(const struct summary *summary, const GPtrArray *document)
{
    const struct overview *overview = &summary->overview;
    json_t *content = common_content(document, overview, NULL), *elapsed = json_array();
    FOR_EACH (struct run, run, overview->profile->runs)
        if (run->elapsed > 0)
            json_array_append_new(elapsed, json_real(run->elapsed));
    json_put(content, "runs",
             json_pack("{s[o] s[o] sb ss}", "values", elapsed, "means",
                       json_from_number(overview->elapsed), "paired", false, "unit", "seconds"));
    json_put(content, "paths", content_paths(summary->aggregate, NULL));
    json_t *ops = json_array();
    FOR_EACH (struct latency, latency, overview->latencies)
        json_array_append_new(ops, op_of(latency->op, json_pack("[o]", buckets_of(latency)),
                                         latency, latencies_section));
    json_put(content, "ops", ops);
    return content;
}
