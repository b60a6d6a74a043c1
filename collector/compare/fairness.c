#include "compare/fairness.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "compare/label_mix.h"
#include "stats/series.h"

#include <math.h>
#include <string.h>

#define DIFFERENT_MIX 0.1
#define TREND_ALPHA 0.005
#define TREND_SIZE 0.05
#define MODES_APART 0.1
#define WORKING_SHARE 0.05 /* of the run, for a thread to count towards its parallelism */

enum {
    TREND_RUNS = 5
};

static bool differ(double a, double b, double factor)
{
    return a > b * factor || b > a * factor;
}

static void warn_of_work(const struct comparison *comparison, GPtrArray *warnings)
{
    const struct overview *a = &comparison->sides[SIDE_A], *b = &comparison->sides[SIDE_B];
    if (comparison->basis != BASIS_PER_RUN)
        return;
    if (a->work > 0 || b->work > 0)
        warnings_add(warnings, WARNING_DIFFERENT_WORK,
                     "Only some runs say how much work they did, so all are compared per run. "
                     "Give both sides' with --work A,B.");
    FOR_EACH (struct op_change, change, comparison->ops) {
        const struct latency *before = change->latency[SIDE_A], *after = change->latency[SIDE_B];
        if (before && after && differ(before->count, after->count, FLOOR_SAME_COUNT)) {
            warnings_add(warnings, WARNING_DIFFERENT_WORK,
                         "The sides did different work: %s ran %s times before and %s after. To "
                         "compare per %s: --work %.0f,%.0f",
                         change->op, format_count(before->count), format_count(after->count),
                         change->op, ceil(before->count), ceil(after->count));
            return;
        }
    }
    if (comparison->work_done.what)
        warnings_add(warnings, WARNING_DIFFERENT_WORK,
                     "To compare per unit of work, have record or ab read it from the load's "
                     "output: --work-from '([0-9]+) requests'. Or give it: --work A,B.");
    if (!profile_is_recording(a->profile) && differ(a->elapsed, b->elapsed, 1 + NOTABLE_CHANGE))
        warnings_add(warnings, WARNING_DIFFERENT_WORK,
                     "The profiles have different lengths. If they are captures of a running "
                     "service, the longer only holds more of it: compare with --per-second.");
}

static void warn_of_metric(const struct comparison *comparison, GPtrArray *warnings)
{
    struct metric metric = comparison->outcome.metric;
    double needed = statistic_observations_needed(metric.statistic), fewest = INFINITY;
    for (enum side side = 0; metric.op && side < SIDE_COUNT; side++) {
        const struct latency *latency =
            latencies_lookup(comparison->sides[side].latencies, metric.op);
        fewest = latency ? fmin(fewest, latency->count) : fewest;
    }
    if (fewest < needed)
        warnings_add(warnings, WARNING_FEW_OBSERVATIONS,
                     "A run has only %s of %s; its %s needs %s.",
                     format_counted(fewest, "instance"), metric.op,
                     statistic_name(metric.statistic), format_count(needed));
}

static double working_threads(const struct overview *overview)
{
    double count = 0;
    FOR_EACH (struct run, run, overview->profile->runs) {
        FOR_EACH (struct thread, thread, run->threads) {
            if (thread->working > WORKING_SHARE * thread->lifetime)
                count += thread->lifetime / run->elapsed;
        }
    }
    return count / overview->profile->runs->len;
}

static void warn_of_parallelism(const struct comparison *comparison, GPtrArray *warnings)
{
    const struct overview *a = &comparison->sides[SIDE_A], *b = &comparison->sides[SIDE_B];
    if (differ(a->cpus, b->cpus, FLOOR_SAME_COUNT))
        warnings_add(warnings, WARNING_DIFFERENT_CPUS,
                     "The sides were allowed %s before and %s after.",
                     format_counted(a->cpus, "CPU"), format_count(b->cpus));
    double before = working_threads(a), after = working_threads(b);
    bool by_threads = comparison->explanation.kind != EXPLANATION_PARALLELISM &&
                      differ(a->threads, b->threads, FLOOR_SAME_COUNT) && fmin(before, after) > 0;
    if (by_threads && fabs(after - before) > 0.75 && differ(before, after, 1.2))
        warnings_add(warnings, WARNING_DIFFERENT_PARALLELISM,
                     "About %s at work before and %.0f after. Thread time adds up over threads, so "
                     "it can grow while the run gets shorter.",
                     round(before) == 1 ? "1 thread was" : name_printf("%.0f threads were", before),
                     after);
}

static void warn_of_facts(const struct comparison *comparison, GPtrArray *warnings)
{
    static const struct {
        const char *key;
        enum warning_code code;
        const char *noun;
    } facts[] = {
        {"environment", WARNING_DIFFERENT_SETTINGS, "environment"},
        {"wrap", WARNING_DIFFERENT_SETTINGS, "SHIFTPROF_WRAP"},
        {"hz", WARNING_DIFFERENT_SETTINGS, "SHIFTPROF_HZ"},
        {"host", WARNING_DIFFERENT_MACHINE, "machine"},
        {"processor", WARNING_DIFFERENT_MACHINE, "processor"},
        {"kernel", WARNING_DIFFERENT_MACHINE, "kernel"},
        {"glibc", WARNING_DIFFERENT_MACHINE, "version of glibc"},
    };
    const struct run *a = profile_newest_run(comparison->sides[SIDE_A].profile),
                     *b = profile_newest_run(comparison->sides[SIDE_B].profile);
    for (size_t i = 0; a->processes->len && b->processes->len && i < G_N_ELEMENTS(facts); i++) {
        const char *before = run_fact(a, facts[i].key), *after = run_fact(b, facts[i].key);
        if (before != after)
            warnings_add(warnings, facts[i].code, "The %s differs: %s before, %s after.",
                         facts[i].noun, before ? before : "nothing set",
                         after ? after : "nothing set");
    }
}

static bool is_debug_build(const struct run *run)
{
    const char *compiler = run_fact(run, "compiler");
    if (!compiler || !strstr(compiler, " -"))
        return false;
    const char *level = g_strrstr(compiler, " -O");
    return strstr(compiler, "-fsanitize=") ||
           (level ? level[3] == '0' : g_str_has_prefix(compiler, "GNU C"));
}

static void warn_of_builds(const struct comparison *comparison, GPtrArray *warnings)
{
    bool a = is_debug_build(profile_newest_run(comparison->sides[SIDE_A].profile));
    bool b = is_debug_build(profile_newest_run(comparison->sides[SIDE_B].profile));
    if (a || b)
        warnings_add(warnings, WARNING_DEBUG_BUILD,
                     "%s unoptimised or sanitized, and a release build's time goes elsewhere.",
                     a && b ? "Both builds are" : name_printf("The build %s is", side_name(b)));
}

static void warn_of_series(const struct outcome *outcome, enum side side, GPtrArray *warnings)
{
    g_autoptr(GArray) logarithms = series_logarithms(outcome->values[side]);
    double lower, upper;
    if (series_is_bimodal(logarithms, &lower, &upper) && upper - lower > MODES_APART)
        warnings_add(warnings, WARNING_TWO_HUMPS,
                     "The runs %s fall into two groups, near %s and %s, and their mean describes "
                     "neither.",
                     side_name(side), format_weight(exp(lower), metric_unit(outcome->metric)),
                     format_weight(exp(upper), metric_unit(outcome->metric)));
    if (logarithms->len < TREND_RUNS)
        return;
    struct estimate trend = series_trend(logarithms);
    if (fabs(trend.value) > fmax(TREND_SIZE, estimate_margin(trend, TREND_ALPHA)))
        warnings_add(warnings, WARNING_TREND,
                     "The runs %s drifted by %s from first to last: a cache warming, data piling "
                     "up, or the machine changing.",
                     side_name(side), format_change(expm1(trend.value)));
}

static void warn_of_design(const struct comparison *comparison, GPtrArray *warnings)
{
    const struct outcome *outcome = &comparison->outcome;
    if (!outcome->paired && MIN(outcome->values[SIDE_A]->len, outcome->values[SIDE_B]->len) > 1)
        warnings_add(warnings, WARNING_NOT_INTERLEAVED,
                     "The runs were not interleaved, so drift can pass for a change, and they are "
                     "held to a stricter standard. shiftprof ab interleaves them.");
    FOR_EACH_SIDE (side)
        warn_of_series(outcome, side, warnings);
}

static void warn_of_disk(const struct comparison *comparison, const GPtrArray *findings,
                         GPtrArray *warnings)
{
    if (!findings->len || (comparison->paired && !comparison->findings.seen_once))
        return;
    const struct hotspot *hotspot = &((const struct finding *)findings->pdata[0])->hotspot;
    double a = hotspot->amount[SIDE_A].calls, b = hotspot->amount[SIDE_B].calls;
    if (hotspot->state == STATE_FSYNC && a > 0 && b > 0 && !differ(a, b, FLOOR_SAME_COUNT))
        warnings_add(warnings, WARNING_DISK_SPEED,
                     "The number of syncs did not change, only their speed, and a shared disk "
                     "varies as much by itself.");
}

static void warn_of_agent(const struct comparison *comparison, GPtrArray *warnings)
{
    double factor = 1 + fmax(comparison->agent_cost[SIDE_A], comparison->agent_cost[SIDE_B]);
    if (factor > FLOOR_MACHINE && findings_any(&comparison->findings))
        warnings_add(warnings, WARNING_SLOWED_BY_AGENT,
                     "Profiling made runs up to %s as long, so the findings' times may be too "
                     "large. The outcome is from runs without it.",
                     format_factor(factor));
}

static void warn_of_labels(const struct comparison *comparison, GPtrArray *warnings)
{
    struct label_mix mix =
        label_mix_compare(comparison->sides[SIDE_A].profile, comparison->sides[SIDE_B].profile);
    if (mix.distance > DIFFERENT_MIX)
        warnings_add(warnings, WARNING_LABEL_MIX,
                     "The mix of labels differs: %s was %s of the %s before and %s after. To "
                     "compare like with like: --where %s",
                     mix.label, format_share(mix.share[SIDE_A]), mix.of_ops ? "ops" : "time",
                     format_share(mix.share[SIDE_B]), mix.label);
}

static bool leads_with_unnamed(const GPtrArray *findings)
{
    return findings->len && ((struct finding *)findings->pdata[0])->hotspot.is_unnamed;
}

/* Advice on names is only for a reader whose answer is a place that lacks one. */
static void drop_needless_advice(const struct comparison *comparison, GPtrArray *warnings)
{
    const struct findings *findings = &comparison->findings;
    enum explanation_kind kind = comparison->explanation.kind;
    bool is_placed = findings_any(findings) && kind != EXPLANATION_PARALLELISM &&
                     kind != EXPLANATION_DIFFERENT_WORK;
    bool is_unnamed = leads_with_unnamed(findings->shrank) || leads_with_unnamed(findings->grew);
    for (unsigned i = warnings->len; i-- > 0;) {
        enum warning_code code = ((struct warning *)warnings->pdata[i])->code;
        if ((code == WARNING_NO_SYMBOLS && !(is_placed && is_unnamed)) ||
            (code == WARNING_UNNAMED && !is_placed &&
             profile_is_recording(comparison->sides[SIDE_A].profile)))
            g_ptr_array_remove_index(warnings, i);
    }
}

static int rank(const struct warning *warning)
{
    enum warning_level level = warning_level(warning->code);
    return level == LEVEL_EXPECTED ? LEVEL_SERIOUS : (int)level;
}

static int gravest_first(const void *left, const void *right)
{
    return rank(ELEMENT(struct warning, left)) - rank(ELEMENT(struct warning, right));
}

void fairness_warn(const struct comparison *comparison, GPtrArray *warnings)
{
    if (comparison->experiment)
        warnings_add_all(warnings, comparison->experiment->warnings);
    g_autoptr(GPtrArray) before = overview_warnings(&comparison->sides[SIDE_A]);
    g_autoptr(GPtrArray) after = overview_warnings(&comparison->sides[SIDE_B]);
    warnings_add_sides(warnings, before, after);
    drop_needless_advice(comparison, warnings);
    warn_of_work(comparison, warnings);
    warn_of_metric(comparison, warnings);
    warn_of_labels(comparison, warnings);
    warn_of_parallelism(comparison, warnings);
    warn_of_facts(comparison, warnings);
    warn_of_builds(comparison, warnings);
    warn_of_design(comparison, warnings);
    warn_of_agent(comparison, warnings);
    warn_of_disk(comparison, comparison->findings.shrank, warnings);
    warn_of_disk(comparison, comparison->findings.grew, warnings);
    g_ptr_array_sort(warnings, gravest_first);
}
