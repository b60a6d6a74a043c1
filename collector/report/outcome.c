/* How a report opens: a comparison's outcome and verdict, or the summary of one side. */
#include "report/sections.h"

#include "base/format.h"
#include "base/name.h"
#include "report/words.h"

#include <math.h>

#define FAR_PAST_NOISE 2
#define WORTH_A_FACTOR 1.5
#define CONTENTION_SHARE 0.05 /* of the active time, for the allocator's lock to be mentioned */

/* Past these, a percentage is hard to read, and only the factor is given. */
static bool is_vast(double change)
{
    return change >= 1 || change <= -0.9;
}

static const char *factor_words(double change)
{
    return name_printf("%s %s", format_factor(change < 0 ? 1 / (1 + change) : 1 + change),
                       change < 0 ? "faster" : "slower");
}

static void add_sizes(struct section *section, const char *what, const double sizes[SIDE_COUNT],
                      const char *unit, bool is_speed)
{
    double a = sizes[SIDE_A], b = sizes[SIDE_B];
    const char *change = a > 0 ? format_change(b / a - 1) : NULL;
    if (change && is_speed && fmax(a / b, b / a) >= WORTH_A_FACTOR)
        change = is_vast(b / a - 1) ? factor_words(b / a - 1)
                                    : name_printf("%s, or %s", change, factor_words(b / a - 1));
    else if (change && b >= 2 * a)
        change = format_factor(b / a);
    struct block *block = section_add(section, BLOCK_OUTCOME, "%s", what);
    block_append(block, STYLE_PLAIN,
                 name_printf("%s → %s", format_weight(a, unit), format_weight(b, unit)));
    block_append(block, STYLE_PLAIN, change);
}

static void add_outcome(struct section *section, const struct comparison *comparison)
{
    const struct outcome *outcome = &comparison->outcome;
    const struct profile *profile = comparison->sides[SIDE_A].profile;
    if (isnan(outcome->change)) {
        const char *what = profile_is_in_seconds(profile)
                               ? "Time at work"
                               : name_printf("Total %s", comparison->unit);
        add_sizes(section, name_printf("%s %s", what, basis_phrase(comparison->basis)),
                  comparison->aggregate->active, comparison->unit, false);
        return;
    }
    /* Other profilers are often told how long to run, so their length is no measure of speed. */
    bool is_length = outcome->basis == BASIS_PER_RUN && !profile_is_recording(profile);
    add_sizes(section,
              is_length ? "Length of the profile" : metric_title(outcome->metric, outcome->basis),
              outcome->mean, metric_unit(outcome->metric),
              !is_length && metric_is_time(outcome->metric));
    if (outcome->metric.kind == METRIC_ELAPSED && outcome->basis == BASIS_PER_WORK)
        section_add(section, BLOCK_PARAGRAPH, "Rate: %s → %s units a second.",
                    format_count(1 / outcome->mean[SIDE_A]),
                    format_count(1 / outcome->mean[SIDE_B]));
}

static const char *runs_words(const struct comparison *comparison)
{
    const struct outcome *outcome = &comparison->outcome;
    unsigned a = outcome->values[SIDE_A]->len, b = outcome->values[SIDE_B]->len;
    if (outcome->paired)
        return format_counted(a, comparison->experiment && comparison->experiment->is_duet
                                     ? "duet"
                                     : "interleaved pair");
    return a == b ? name_printf("%u runs a side", a) : name_printf("%u and %u runs", a, b);
}

static const char *way_to_settle(const struct comparison *comparison)
{
    const struct outcome *outcome = &comparison->outcome;
    if (outcome->verdict != VERDICT_INCONCLUSIVE)
        return "";
    if (!outcome->runs_needed)
        return " A against itself differed as much.";
    if (comparison->suits_duet)
        return name_printf(" %s %s pairs would settle it, or far fewer with --duet.",
                           outcome->runs_needed < OUTCOME_MOST_RUNS_NEEDED ? "About" : "Over",
                           format_count(outcome->runs_needed));
    if (outcome->runs_needed >= OUTCOME_MOST_RUNS_NEEDED)
        return name_printf(" Even %s pairs might not settle it: try a larger --min-effect.",
                           format_count(OUTCOME_MOST_RUNS_NEEDED));
    return name_printf(" About %u %spairs would settle it.", outcome->runs_needed,
                       outcome->paired ? "" : "interleaved ");
}

static const char *evidence(const struct comparison *comparison)
{
    const struct outcome *outcome = &comparison->outcome;
    if (isnan(outcome->change))
        return outcome->basis == BASIS_PER_SECOND
                   ? "Spans of time have no outcome of their own: give their work with --work A,B."
                   : "These inputs do not say how long the program took.";
    if (comparison->is_void)
        return "This figure does not measure the program.";
    if (comparison->work_done.what)
        return "Equal times say nothing if the work was not equal.";
    double factor = exp(fabs(log1p(outcome->change)));
    if (isnan(outcome->low) && factor > FAR_PAST_NOISE &&
        profile_is_recording(comparison->sides[SIDE_A].profile))
        return name_printf("One run is no proof, but noise seldom exceeds %g×, and this is %s.",
                           FLOOR_MACHINE, format_factor(factor));
    if (isnan(outcome->low))
        return name_printf("One run%s cannot rule out noise; %s can.",
                           outcome->values[SIDE_A]->len == outcome->values[SIDE_B]->len
                               ? " a side"
                               : " on one side",
                           comparison->experiment ? "more --runs" : "shiftprof ab");
    const char *within = outcome->verdict == VERDICT_UNCHANGED
                             ? name_printf(": within ±%s", format_share(outcome->min_effect))
                             : "";
    const char *interval =
        name_printf("%s to %s", format_change(outcome->low), format_change(outcome->high));
    if (is_vast(outcome->change) && verdict_is_change(outcome->verdict) &&
        metric_is_time(outcome->metric))
        interval = outcome->change < 0
                       ? name_printf("%s to %s", format_factor(1 / (1 + outcome->high)),
                                     factor_words(outcome->low))
                       : name_printf("%s to %s", format_factor(1 + outcome->low),
                                     factor_words(outcome->high));
    return name_printf("The 95%% interval is %s, from %s%s.%s", interval, runs_words(comparison),
                       within, way_to_settle(comparison));
}

static const char *noise_floor(const struct comparison *comparison)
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

void outcome_section(GPtrArray *document, const struct comparison *comparison)
{
    static const enum style styles[VERDICT_COUNT] = {
        [VERDICT_INCONCLUSIVE] = STYLE_CAUTION,
        [VERDICT_FASTER] = STYLE_BETTER,
        [VERDICT_SLOWER] = STYLE_WORSE,
        [VERDICT_UNCHANGED] = STYLE_STRONG,
    };
    enum verdict verdict = comparison->outcome.verdict;
    struct section *section = document_add_section(document, "outcome", NULL, NULL);
    add_outcome(section, comparison);
    struct block *block = section_add_block(section, BLOCK_VERDICT);
    block_append(block_append(block, styles[verdict], verdict_name(verdict)), STYLE_PLAIN,
                 evidence(comparison));
    section_add_text(section, BLOCK_PARAGRAPH, noise_floor(comparison));
}

void summary_section(GPtrArray *document, const struct summary *summary)
{
    const struct overview *overview = &summary->overview;
    const struct profile *profile = overview->profile;
    struct section *section = document_add_section(document, "outcome", NULL, NULL);
    section_add(section, BLOCK_PARAGRAPH, "%s: %s.", profile->source,
                overview_description(overview));
    if (overview->elapsed > 0)
        block_append(section_add(section, BLOCK_OUTCOME, "Elapsed time"), STYLE_PLAIN,
                     name_printf("%s%s%s", format_duration(overview->elapsed),
                                 profile->runs->len > 1 ? " per run" : "",
                                 overview->complete ? "" : ", unfinished"));
    if (overview->elapsed > 0 && overview->work > 0)
        section_add(section, BLOCK_PARAGRAPH, "It did %s of work: %s a second, or one every %s.",
                    format_counted(overview->work, "unit"),
                    format_count(overview->work / overview->elapsed),
                    format_duration(overview->elapsed / overview->work));
    if (profile_is_recording(profile) && overview->total > 0)
        section_add(section, BLOCK_PARAGRAPH, "Thread time: %s (%s).",
                    format_duration(overview->total),
                    ledger_main_states(overview->ledger, overview->total));
    const char *contention = words_allocator_lock(summary->allocator);
    if (contention &&
        overview->ledger[STATE_ALLOCATOR] > CONTENTION_SHARE * (overview->total - overview->parked))
        section_add(section, BLOCK_PARAGRAPH, "%s.", words_capitalised(contention));
    add_limit(section, overview->limit);
    section_add_warnings(section, summary->warnings, 0, summary->warnings->len);
}
