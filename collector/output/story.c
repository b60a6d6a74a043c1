#include "output/story.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "output/spot_words.h"

#include <math.h>
#include <string.h>

#define WORTH_A_FACTOR 1.5
#define NAMED_SHARE 0.8 /* of a saving, that the places named in a sentence should cover */
#define NEARLY_ALL 0.93
#define MOST 0.5
#define NOTABLE_CHANGE 0.1
#define SAME_COUNT 0.02
#define MORE_THAN_ALL 1.1

static bool is_in_seconds(const struct comparison *comparison)
{
    return strcmp(comparison->unit, "seconds") == 0;
}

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
    /* Other profilers are often told how long to run, so their length is no measure of speed. */
    if (!isnan(outcome->change) && outcome->basis == BASIS_PER_RUN &&
        !profile_is_recording(comparison->sides[SIDE_A].profile))
        return sizes("Length of the profile", outcome->mean[SIDE_A], outcome->mean[SIDE_B],
                     "seconds", false);
    if (!isnan(outcome->change))
        return sizes(metric_words(outcome), outcome->mean[SIDE_A], outcome->mean[SIDE_B], "seconds",
                     true);
    const double *work = comparison->account->work;
    const char *what =
        is_in_seconds(comparison) ? "Time at work" : name_printf("Total %s", comparison->unit);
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
        return name_printf("One run%s cannot rule out noise; %s can.",
                           outcome->values[SIDE_A]->len == outcome->values[SIDE_B]->len
                               ? " a side"
                               : " on one side",
                           comparison->experiment ? "more --runs" : "shiftprof ab");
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
    if (!is_in_seconds(comparison))
        return name_printf("in %s", words_finding_where(finding));
    const struct spot *spot = &finding->spot;
    if (words_finding_is_general(finding))
        return name_intern("CPU time in general");
    if (finding->scope == FINDING_CALLEES && !function_is_unnamed(spot->place.function))
        return name_printf("%s under %s", words_state(spot->place.state),
                           words_function(spot->place.function));
    return words_activity(spot);
}

/* The state that nearly all of these findings share, or STATE_COUNT. */
static enum state shared_state(const GPtrArray *findings, double sum)
{
    enum state state = spot_at(findings, 0)->place.state;
    double covered = 0;
    FOR_EACH (struct finding, finding, findings)
        covered += finding->spot.place.state == state ? fabs(finding->spot.change) : 0;
    return covered >= NAMED_SHARE * sum ? state : STATE_COUNT;
}

/* Some findings in a few words, and how much of their sum those words cover. */
struct gist {
    const char *words;
    double share;
};

static struct gist gist_by_name(const struct comparison *comparison, const GPtrArray *findings,
                                double sum)
{
    const char *first = finding_activity(comparison, findings->pdata[0]), *second = NULL;
    double of_first = 0, of_second = 0;
    FOR_EACH (struct finding, finding, findings) {
        const char *activity = finding_activity(comparison, finding);
        second = !second && activity != first ? activity : second;
        of_first += activity == first ? fabs(finding->spot.change) / sum : 0;
        of_second += activity == second ? fabs(finding->spot.change) / sum : 0;
    }
    if (of_first >= NAMED_SHARE || !second)
        return (struct gist){first, of_first};
    const char *kind = name_printf("%s ", words_state(spot_at(findings, 0)->place.state));
    if (g_str_has_prefix(first, kind) && g_str_has_prefix(second, kind))
        second += strlen(kind);
    return (struct gist){name_printf("%s and %s", first, second), of_first + of_second};
}

/* By the names of one or two if they cover most, and else by what they have in common. */
static struct gist gist_of(const struct comparison *comparison, const GPtrArray *findings,
                           double sum, const char *under)
{
    struct gist gist = gist_by_name(comparison, findings, sum);
    enum state state = shared_state(findings, sum);
    if (gist.share >= NAMED_SHARE || state == STATE_COUNT || !is_in_seconds(comparison))
        return gist;
    bool has_place = under && !function_is_unnamed(under) && strcmp(under, "main") != 0;
    const char *place =
        has_place ? name_printf("under %s", words_function(under)) : "in several places";
    return (struct gist){name_printf("%s %s", words_state(state), place), NAMED_SHARE};
}

/* What follows an amount: " of CPU time in parse", ", mostly fsync time in commit". */
static const char *after_amount(struct gist gist)
{
    if (gist.share >= NEARLY_ALL)
        return name_printf(" %s%s", g_str_has_prefix(gist.words, "in ") ? "" : "of ", gist.words);
    return name_printf(", %s %s", gist.share > MOST ? "mostly" : "partly", gist.words);
}

/* What follows "came back": " as lock waiting in store". */
static const char *after_came_back(struct gist gist)
{
    const char *extent = gist.share >= NEARLY_ALL ? ""
                         : gist.share > MOST      ? ", mostly"
                                                  : ", partly";
    return name_printf("%s %s%s", extent, g_str_has_prefix(gist.words, "in ") ? "" : "as ",
                       gist.words);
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
    if (!(findings->reappeared_share >= MOST) || is_absorbed_cost(findings))
        return NULL;
    return "The bottleneck moved.";
}

static const char *no_findings(const struct comparison *comparison)
{
    const struct findings *findings = &comparison->findings;
    enum state state = comparison->most_changed;
    double a = comparison->sides[SIDE_A].ledger[state], b = comparison->sides[SIDE_B].ledger[state];
    double change = comparison->outcome.change;
    bool needs_explaining = fabs(change) >= NOTABLE_CHANGE ||
                            comparison->outcome.verdict == VERDICT_FASTER ||
                            comparison->outcome.verdict == VERDICT_SLOWER;
    if (!findings->tested || !comparison->account->entries->len)
        return NULL;
    if (needs_explaining && (b - a) * change > 0)
        return name_printf("The largest difference is in %s, %s → %s; more runs would show whether "
                           "it is real, and where.",
                           words_state(state), format_duration(a), format_duration(b));
    return findings->seen_once ? "With one run a side, only large changes can be seen." : NULL;
}

static const char *amount(const struct comparison *comparison, double weight)
{
    const char *size = format_weight(weight, comparison->unit);
    bool names_unit = is_in_seconds(comparison) || strcmp(comparison->unit, "bytes") == 0;
    return names_unit ? size : name_printf("%s %s", size, comparison->unit);
}

/* A filtered profile, or another tool's, does not show all the places where time can go. */
static const char *horizon(const struct comparison *comparison)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct profile *profile = comparison->sides[side].profile;
        if (profile->partial || !profile_is_recording(profile))
            return ", as far as these profiles show";
    }
    return "";
}

static const char *none_came_back(const struct comparison *comparison)
{
    double promised = comparison->amdahl_change, measured = comparison->outcome.change;
    if (!comparison->outcome.metric.op && promised < -NOTABLE_CHANGE && measured > promised / 2)
        return "Nothing grew beyond noise, yet little of the saving reached the outcome.";
    return name_printf("None of it came back elsewhere%s.", horizon(comparison));
}

const char *story_shift(const struct comparison *comparison)
{
    const struct findings *findings = &comparison->findings;
    struct gist less = {0}, more = {0};
    if (findings->shrank->len)
        less = gist_of(comparison, findings->shrank, findings->saved, findings->shrank_under);
    if (findings->grew->len)
        more = gist_of(comparison, findings->grew, findings->added, findings->grew_under);
    if (!less.words && !more.words)
        return no_findings(comparison);

    const char *subject =
        comparison->basis == BASIS_PER_RUN
            ? "The change"
            : name_printf("%s, the change", words_capitalised(basis_phrase(comparison->basis)));
    if (!less.words || is_absorbed_cost(findings)) {
        const char *offset =
            less.words ? name_printf("Less %s made up for %s of that.", less.words,
                                     findings->reappeared_share < 1
                                         ? "all"
                                         : format_share(1 / findings->reappeared_share))
                       : name_printf("Nothing shrank to make up for it%s.", horizon(comparison));
        return name_printf("%s cost %s%s. %s", subject, amount(comparison, findings->added),
                           after_amount(more), offset);
    }
    const char *saving = name_printf("%s saved %s%s", subject, amount(comparison, findings->saved),
                                     after_amount(less));
    if (!more.words)
        return name_printf("%s. %s", saving, none_came_back(comparison));
    if (more.words == less.words)
        more.words = "in other code there";
    if (findings->reappeared_share > 1)
        return name_printf("%s, but all of it%s (%s) came back%s.", saving,
                           findings->reappeared_share > MORE_THAN_ALL ? " and more" : "",
                           format_share(findings->reappeared_share), after_came_back(more));
    return name_printf("%s, %s %s of it came back%s.", saving,
                       findings->reappeared_share >= MOST ? "but" : "and",
                       format_share(findings->reappeared_share), after_came_back(more));
}

static bool leads_with_allocator(const GPtrArray *findings)
{
    return findings->len && spot_at(findings, 0)->place.state == STATE_ALLOCATOR;
}

const char *story_allocator(const struct comparison *comparison)
{
    bool grew = leads_with_allocator(comparison->findings.grew);
    double a = comparison->sides[SIDE_A].allocations, b = comparison->sides[SIDE_B].allocations;
    if (!(grew || leads_with_allocator(comparison->findings.shrank)) || isnan(a + b))
        return NULL;
    const char *contention = words_allocator_lock(comparison->allocator[grew ? SIDE_B : SIDE_A]);
    return name_printf(
        "Allocations%s: %s (%s → %s).%s",
        comparison->basis == BASIS_PER_RUN ? ""
                                           : name_printf(" %s", basis_phrase(comparison->basis)),
        fabs(b / a - 1) < SAME_COUNT ? "as many as before"
        : b < a                      ? "fewer"
                                     : "more",
        format_count(a), format_count(b),
        contention ? name_printf(" %s, %s.", grew ? "Now" : "Before", contention) : "");
}

const char *story_basis(const struct comparison *comparison)
{
    const struct findings *findings = &comparison->findings;
    const char *what = is_in_seconds(comparison) ? "thread time" : comparison->unit;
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
