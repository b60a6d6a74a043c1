#include "output/html/content.h"

#include "analysis/series.h"
#include "base/each.h"
#include "output/draft.h"
#include "output/html/content_ops.h"
#include "output/html/content_paths.h"
#include "output/html/content_side.h"
#include "output/json.h"
#include "output/limit_text.h"
#include "output/overview_text.h"
#include "output/spot_words.h"
#include "output/story.h"

#include <math.h>
#include <stdlib.h>

enum {
    PATH_COLUMNS = 110
};

static const struct terminal plain_lines = {.unwrapped = true};

/* Closes the draft, and gives its paragraphs. */
static json_t *paragraphs(struct draft *draft)
{
    char *text = draft_close(draft);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    free(text);
    json_t *list = json_array();
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line))
            json_array_append_new(list, json_string(*line));
    return list;
}

static json_t *allocations(const struct overview *before, const struct overview *after)
{
    struct draft draft;
    draft_open(&draft, &plain_lines);
    overview_print_allocations(before, after, &draft.terminal);
    return paragraphs(&draft);
}

static json_t *states(void)
{
    json_t *list = json_array();
    for (enum state state = 0; state < STATE_COUNT; state++)
        json_array_append_new(
            list, json_pack("{ss ss}", "name", state_name(state), "meaning", state_meaning(state)));
    return list;
}

static json_t *messages(const GPtrArray *warnings, bool minor)
{
    json_t *list = json_array();
    FOR_EACH (struct warning, warning, warnings)
        if (warning_is_minor(warning) == minor)
            json_array_append_new(list, json_string(warning->message));
    return list;
}

/* `after` may be NULL. */
static json_t *common_content(const struct overview *before, const struct overview *after,
                              const GPtrArray *warnings)
{
    const struct profile *profile = before->profile;
    json_t *content = json_object(), *sides = json_pack("[o]", content_side(before));
    if (after)
        json_array_append_new(sides, content_side(after));
    json_put(content, "version", json_string(SHIFTPROF_VERSION));
    json_put(content, "unit", json_string(profile->unit));
    json_put(content, "basis", json_string(basis_phrase(before->basis)));
    json_put(content, "frameKind",
             json_string(profile->grouped_by ? profile->grouped_by : "function"));
    json_put(content, "states", states());
    json_put(content, "sides", sides);
    json_put(content, "allocations", allocations(before, after));
    json_put(content, "warnings", messages(warnings, false));
    json_put(content, "notes", messages(warnings, true));
    return content;
}

static json_t *numbers(const GArray *series)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < series->len; i++)
        json_array_append_new(list, json_from_number(SERIES_AT(series, i)));
    return list;
}

static json_t *runs_of(const struct outcome *outcome)
{
    if (isnan(outcome->change))
        return json_null();
    return json_pack("{s[oo] s[oo] sb}", "values", numbers(outcome->values[SIDE_A]),
                     numbers(outcome->values[SIDE_B]), "means",
                     json_from_number(outcome->mean[SIDE_A]),
                     json_from_number(outcome->mean[SIDE_B]), "paired", outcome->paired);
}

static json_t *outcome_of(const struct comparison *comparison)
{
    const struct outcome *outcome = &comparison->outcome;
    json_t *part = json_object();
    json_put(part, "verdict", json_string(verdict_name(outcome->verdict)));
    json_put(part, "sentence", json_from_name(story_outcome(comparison)));
    json_put(part, "evidence", json_from_name(story_evidence(comparison)));
    json_put(part, "noiseFloor", json_from_name(story_noise_floor(comparison)));
    json_put(part, "measurement", json_from_name(story_measurement(comparison)));
    json_put(part, "runs", runs_of(outcome));
    json_put(part, "control", runs_of(&comparison->control));
    json_put(part, "change", json_from_number(outcome->change));
    json_put(part, "interval", json_from_interval(outcome->low, outcome->high));
    json_put(part, "minEffect", json_from_number(outcome->min_effect));
    return part;
}

static json_t *spot_of(const struct spot *spot, const char *where, const char *details)
{
    const struct amount *a = &spot->amount[SIDE_A], *b = &spot->amount[SIDE_B];
    return json_pack("{si ss ss ss ss s[oo] s[oo]}", "state", spot->place.state, "name",
                     spot->place.function, "where", where, "details", details, "path",
                     words_path(spot->place.stack, PATH_COLUMNS), "weights",
                     json_from_number(a->weight), json_from_number(b->weight), "samples",
                     json_from_count(a->samples), json_from_count(b->samples));
}

static json_t *findings_of(const GPtrArray *findings)
{
    json_t *list = json_array();
    FOR_EACH (struct finding, finding, findings) {
        json_t *item =
            spot_of(&finding->spot, words_finding_where(finding), words_finding_details(finding));
        json_put(item, "change", json_from_number(finding->spot.change));
        json_put(item, "interval", json_from_interval(finding->low, finding->high));
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *shift_of(const struct comparison *comparison)
{
    const struct findings *findings = &comparison->findings;
    json_t *part = json_object(), *moves = json_array();
    FOR_EACH (struct move, move, comparison->moves)
        json_array_append_new(moves, json_string(story_move(move)));
    json_put(part, "headline", json_from_name(story_headline(comparison)));
    json_put(part, "sentence", json_from_name(story_shift(comparison)));
    json_put(part, "allocator", json_from_name(story_allocator(comparison)));
    json_put(part, "basis", json_from_name(story_basis(comparison)));
    json_put(part, "tested", json_boolean(findings->tested));
    json_put(part, "shrank", findings_of(findings->shrank));
    json_put(part, "grew", findings_of(findings->grew));
    json_put(part, "saved", json_from_number(findings->saved));
    json_put(part, "added", json_from_number(findings->added));
    json_put(part, "moves", moves);
    return part;
}

json_t *html_content_of_comparison(const struct comparison *comparison)
{
    const struct overview *a = &comparison->sides[SIDE_A], *b = &comparison->sides[SIDE_B];
    struct draft limit;
    draft_open(&limit, &plain_lines);
    limit_text_shift(&limit.terminal, a->limit, b->limit, comparison->amdahl_change,
                     comparison->outcome.metric.op ? NAN : comparison->outcome.change);

    json_t *content = common_content(a, b, comparison->warnings);
    json_put(content, "outcome", outcome_of(comparison));
    json_put(content, "shift", shift_of(comparison));
    json_put(content, "limit", paragraphs(&limit));
    json_put(content, "paths", content_paths(comparison->account, &comparison->findings));
    json_put(content, "ops", content_op_changes(comparison->ops));
    if (comparison->experiment)
        json_put(content, "commands",
                 json_pack("[oo]", json_from_name(comparison->experiment->command_a),
                           json_from_name(comparison->experiment->command_b)));
    return content;
}

static json_t *summary_of(const struct summary *summary)
{
    const struct overview *overview = &summary->overview;
    json_t *part = json_object(), *spots = json_array(), *elapsed = json_array();
    FOR_EACH (struct spot, spot, summary->working)
        json_array_append_new(spots, spot_of(spot, words_where(spot), words_details(spot)));
    FOR_EACH (struct run, run, overview->profile->runs)
        if (run->elapsed > 0)
            json_array_append_new(elapsed, json_real(run->elapsed));
    json_put(part, "sentence", json_from_name(overview_elapsed(overview)));
    json_put(part, "work", json_from_name(overview_work(overview)));
    json_put(part, "runs",
             json_pack("{s[o] s[o] sb}", "values", elapsed, "means",
                       json_from_number(overview->elapsed), "paired", false));
    json_put(part, "spots", spots);
    json_put(part, "total", json_from_number(summary->working_total));
    return part;
}

json_t *html_content_of_summary(const struct summary *summary)
{
    struct draft limit;
    draft_open(&limit, &plain_lines);
    limit_text_summary(&limit.terminal, summary->overview.limit);

    json_t *content = common_content(&summary->overview, NULL, summary->warnings);
    json_put(content, "summary", summary_of(summary));
    json_put(content, "limit", paragraphs(&limit));
    json_put(content, "paths", content_paths(summary->account, NULL));
    json_put(content, "ops", content_latencies(summary->overview.latencies));
    return content;
}
