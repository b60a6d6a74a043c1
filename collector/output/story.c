#include "output/story.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "output/spot_words.h"

#include <math.h>
#include <string.h>

#define WORTH_A_FACTOR 1.5
#define NAMED_SHARE 0.8 /* of a saving, that the places named in a sentence should cover */
#define MOVED_SHARE 0.5
#define MORE_THAN_ALL 1.1

static const char *metric_words(const struct outcome *outcome)
{
    if (outcome->metric.op)
        return name_printf("Latency of %s, %s", outcome->metric.op,
                           statistic_name(outcome->metric.statistic));
    return outcome->basis == BASIS_PER_WORK ? "Time per unit of work" : "Elapsed time";
}

static const char *sizes(const char *what, double a, double b, const char *unit, bool is_speed)
{
    const char *factor = "";
    if (is_speed && fmax(a / b, b / a) >= WORTH_A_FACTOR)
        factor = name_printf(", or %s %s", format_factor(fmax(a / b, b / a)),
                             b < a ? "faster" : "slower");
    const char *change = a > 0 ? name_printf(" (%s%s)", format_change(b / a - 1), factor) : "";
    return name_printf("%s: %s → %s%s.", what, format_weight(a, unit), format_weight(b, unit),
                       change);
}

const char *story_outcome(const struct comparison *comparison)
{
    const struct outcome *outcome = &comparison->outcome;
    if (!isnan(outcome->change))
        return sizes(metric_words(outcome), outcome->mean[SIDE_A], outcome->mean[SIDE_B], "seconds",
                     true);
    const double *work = comparison->account->work;
    const char *what = strcmp(comparison->unit, "seconds") == 0
                           ? "Time at work"
                           : name_printf("Total %s", comparison->unit);
    return sizes(name_printf("%s %s", what, basis_phrase(comparison->basis)), work[SIDE_A],
                 work[SIDE_B], comparison->unit, false);
}

static const char *runs_words(const struct outcome *outcome)
{
    unsigned a = outcome->values[SIDE_A]->len, b = outcome->values[SIDE_B]->len;
    if (outcome->paired)
        return format_counted(a, "interleaved pair");
    return a == b ? name_printf("%u runs a side", a) : name_printf("%u and %u runs", a, b);
}

static const char *way_to_settle(const struct comparison *comparison)
{
    const struct outcome *outcome = &comparison->outcome;
    if (outcome->verdict != VERDICT_INCONCLUSIVE)
        return "";
    if (!outcome->runs_needed)
        return " A against itself differed as much.";
    if (outcome->runs_needed >= OUTCOME_MOST_RUNS_NEEDED)
        return name_printf(" Even %s pairs might not settle it: try a larger --min-effect.",
                           format_count(OUTCOME_MOST_RUNS_NEEDED));
    return name_printf(" About %u %spairs would settle it.", outcome->runs_needed,
                       outcome->paired ? "" : "interleaved ");
}

const char *story_evidence(const struct comparison *comparison)
{
    const struct outcome *outcome = &comparison->outcome;
    if (isnan(outcome->change))
        return outcome->basis == BASIS_PER_SECOND
                   ? "Spans of time have no outcome of their own: give their work with --work A,B."
                   : "These inputs do not say how long the program took.";
    if (isnan(outcome->low))
        return name_printf("One run%s cannot rule out noise; for that, use shiftprof ab%s.",
                           outcome->values[SIDE_A]->len == outcome->values[SIDE_B]->len
                               ? " a side"
                               : " on one side",
                           comparison->experiment ? " with more --runs" : "");
    const char *within = outcome->verdict == VERDICT_UNCHANGED
                             ? name_printf(": within ±%s", format_share(outcome->min_effect))
                             : "";
    return name_printf("The 95%% interval is %s to %s, from %s%s.%s", format_change(outcome->low),
                       format_change(outcome->high), runs_words(outcome), within,
                       way_to_settle(comparison));
}

const char *story_noise_floor(const struct comparison *comparison)
{
    const struct outcome *control = &comparison->control;
    if (isnan(control->change))
        return NULL;
    const char *interval =
        isnan(control->low)
            ? ""
            : name_printf(" (%s to %s)", format_change(control->low), format_change(control->high));
    return name_printf(
        "Noise floor: A against itself changed by %s%s, and by up to %s in one pair.",
        format_change(control->change), interval, format_share(control->widest_pair));
}

static const struct spot *spot_at(const GPtrArray *findings, unsigned index)
{
    return &((const struct finding *)findings->pdata[index])->spot;
}

static const char *finding_activity(const struct comparison *comparison,
                                    const struct finding *finding)
{
    if (strcmp(comparison->unit, "seconds") != 0)
        return name_printf("the cost of %s", words_finding_where(finding));
    if (finding->scope == FINDING_COMMON &&
        !spot_main_part(&finding->spot, ASPECT_FUNCTION, NAMED_SHARE))
        return "CPU time in general";
    return words_activity(&finding->spot);
}

static bool are_all_cpu(const GPtrArray *findings)
{
    FOR_EACH (struct finding, finding, findings)
        if (finding->spot.place.state != STATE_CPU)
            return false;
    return true;
}

/* Names as few of the findings as cover most of their sum. */
static const char *activities(const struct comparison *comparison, const GPtrArray *findings,
                              double sum, const char *under)
{
    const char *first = finding_activity(comparison, findings->pdata[0]);
    double covered = fabs(spot_at(findings, 0)->change);
    if (covered >= NAMED_SHARE * sum)
        return name_printf("%s%s", first, covered < 0.95 * sum ? ", and a little elsewhere," : "");
    covered += fabs(spot_at(findings, 1)->change);
    bool has_place = under && !function_is_unnamed(under) && strcmp(under, "main") != 0;
    if (findings->len > 2 && has_place && are_all_cpu(findings) &&
        strcmp(comparison->unit, "seconds") == 0)
        return name_printf("CPU time in %u places under %s", findings->len, words_function(under));
    const char *second = finding_activity(comparison, findings->pdata[1]);
    if (findings->len == 2)
        return name_printf("%s and %s", first, second);
    return name_printf("%s, %s and %s", first, second,
                       format_counted(findings->len - 2, "smaller item"));
}

/* Work that grows squeezes out waiting. That is a cost absorbed, not a saving lost. */
static bool is_absorbed_cost(const struct findings *findings)
{
    if (!findings->shrank->len || !findings->grew->len || findings->reappeared_share < NAMED_SHARE)
        return false;
    const struct spot *shrank = spot_at(findings->shrank, 0), *grew = spot_at(findings->grew, 0);
    bool waiting_shrank = shrank->passive || shrank->place.state == STATE_LOCK;
    return (waiting_shrank && grew->place.state == STATE_CPU) || findings->reappeared_share > 4;
}

const char *story_headline(const struct comparison *comparison)
{
    const struct findings *findings = &comparison->findings;
    if (!comparison->account->entries->len)
        return "Nothing was recorded that could explain it.";
    if (!findings->shrank->len && !findings->grew->len) {
        enum verdict verdict = comparison->outcome.verdict;
        if (verdict == VERDICT_FASTER || verdict == VERDICT_SLOWER)
            return "No one place changed beyond noise.";
        return findings->tested ? "Nothing changed beyond noise." : "Nothing changed by much.";
    }
    if (!(findings->reappeared_share >= MOVED_SHARE) || is_absorbed_cost(findings))
        return NULL;
    return "The bottleneck moved.";
}

static const char *no_findings(const struct comparison *comparison)
{
    const struct findings *findings = &comparison->findings;
    if (!findings->tested || !findings->sites_tested)
        return NULL;
    const char *tested =
        name_printf("%s compared.",
                    findings->sites_tested == 1
                        ? "The one place that matters was"
                        : name_printf("The %u places that matter were", findings->sites_tested));
    if (!findings->seen_once)
        return tested;
    return name_printf("%s One run a side shows only large changes.", tested);
}

static const char *amount(const struct comparison *comparison, double weight)
{
    const char *size = format_weight(weight, comparison->unit);
    if (comparison->basis == BASIS_PER_RUN)
        return size;
    return name_printf("%s %s", size, basis_phrase(comparison->basis));
}

const char *story_shift(const struct comparison *comparison)
{
    const struct findings *findings = &comparison->findings;
    const char *less = NULL, *more = NULL;
    if (findings->shrank->len)
        less = activities(comparison, findings->shrank, findings->saved, findings->shrank_under);
    if (findings->grew->len)
        more = activities(comparison, findings->grew, findings->added, findings->grew_under);
    if (!less && !more)
        return no_findings(comparison);

    if (!less || is_absorbed_cost(findings)) {
        const char *offset = less ? name_printf("Less %s made up for %s of that.", less,
                                                format_share(1 / findings->reappeared_share))
                                  : "Nothing shrank to make up for it.";
        return name_printf("Cost: %s of %s. %s", amount(comparison, findings->added), more, offset);
    }
    const char *saving = name_printf("Saved: %s of %s.", amount(comparison, findings->saved), less);
    if (!more)
        return name_printf("%s None of it came back elsewhere.", saving);
    if (findings->reappeared_share > MORE_THAN_ALL)
        return name_printf("%s More than that, %s, came back as %s.", saving,
                           format_weight(findings->added, comparison->unit), more);
    return name_printf("%s %s of it came back as %s.", saving,
                       format_share(findings->reappeared_share), more);
}

const char *story_basis(const struct comparison *comparison)
{
    const struct findings *findings = &comparison->findings;
    const char *what = strcmp(comparison->unit, "seconds") == 0 ? "thread time" : comparison->unit;
    const char *caveat = !findings->tested     ? ", untested"
                         : findings->seen_once ? ", seen once"
                                               : "";
    return name_printf("%s %s%s", what, basis_phrase(comparison->basis), caveat);
}

const char *story_move(const struct move *move)
{
    const char *from = words_function(move->from), *to = words_function(move->to);
    switch (move->kind) {
    case MOVE_RENAMED:
        return name_printf("%s is now %s", from, to);
    case MOVE_NEW_CALLER:
        return name_printf("%s moved from %s to %s", from, words_function(move->old_caller),
                           words_function(move->new_caller));
    case MOVE_INLINED:
        return from == to ? name_printf("%s is now inlined", from)
                          : name_printf("%s is now part of %s", from, to);
    default:
        return from == to ? name_printf("%s is no longer inlined", from)
                          : name_printf("%s was split out of %s", to, from);
    }
}

const char *story_measurement(const struct comparison *comparison)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const double *cost = comparison->agent_cost;
    if (!isnan(comparison->outcome.correlation))
        g_string_append_printf(text, "The two runs of a pair have a correlation of %.2f. ",
                               comparison->outcome.correlation);
    if (!isnan(cost[SIDE_A] + cost[SIDE_B]))
        g_string_append_printf(text,
                               "The outcome is from runs without profiling. Profiled runs took %s "
                               "(before) and %s (after): the agent's cost, and noise.",
                               format_change(cost[SIDE_A]), format_change(cost[SIDE_B]));
    return text->len ? name_intern(g_strchomp(text->str)) : NULL;
}
