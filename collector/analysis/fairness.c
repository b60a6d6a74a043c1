#include "analysis/fairness.h"

#include "analysis/label_mix.h"
#include "analysis/series.h"
#include "base/each.h"
#include "base/format.h"
#include "base/name.h"

#include <math.h>
#include <string.h>

#define DIFFERENT_COUNTS 1.05
#define DIFFERENT_MIX 0.1
#define TREND_CHANCE 0.005
#define TREND_SIZE 0.05
#define HUMPS_APART 0.1
#define WORKING_SHARE 0.05 /* of the run, for a thread to count towards its parallelism */

enum {
    TREND_RUNS = 5
};

static const struct run *newest_run(const struct comparison *comparison, enum side side)
{
    const GPtrArray *runs = comparison->sides[side].profile->runs;
    return runs->pdata[runs->len - 1];
}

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
        warnings_add(warnings, "different_work",
                     "Only some runs say how much work they did, so all are compared per run. "
                     "Give both sides' with --work A,B.");
    FOR_EACH (struct op_change, change, comparison->ops) {
        const struct latency *before = change->latency[SIDE_A], *after = change->latency[SIDE_B];
        if (before && after && differ(before->count, after->count, DIFFERENT_COUNTS)) {
            warnings_add(warnings, "different_work",
                         "The sides did different work: %s ran %s times before and %s after. To "
                         "compare per %s: --work %.0f,%.0f",
                         change->op, format_count(before->count), format_count(after->count),
                         change->op, ceil(before->count), ceil(after->count));
            return;
        }
    }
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
        warnings_add(warnings, "few_observations", "A run has only %s of %s; its %s needs %s.",
                     format_counted(fewest, "instance"), metric.op,
                     statistic_name(metric.statistic), format_count(needed));
}

static double working_threads(const struct overview *overview)
{
    double count = 0;
    FOR_EACH (struct run, run, overview->profile->runs) {
        FOR_EACH (struct thread, thread, run->threads) {
            double parked = thread->ledger[STATE_WAIT] + thread->ledger[STATE_IDLE];
            if (thread->lifetime - parked > WORKING_SHARE * thread->lifetime)
                count += thread->lifetime / run->elapsed;
        }
    }
    return count / overview->profile->runs->len;
}

static void warn_of_parallelism(const struct comparison *comparison, GPtrArray *warnings)
{
    const struct overview *a = &comparison->sides[SIDE_A], *b = &comparison->sides[SIDE_B];
    if (differ(a->cpus, b->cpus, DIFFERENT_COUNTS))
        warnings_add(warnings, "different_cpus", "The sides were allowed %s before and %s after.",
                     format_counted(a->cpus, "CPU"), format_count(b->cpus));
    double before = working_threads(a), after = working_threads(b);
    bool by_threads = differ(a->threads, b->threads, DIFFERENT_COUNTS) && fmin(before, after) > 0;
    if (by_threads && fabs(after - before) > 0.75 && differ(before, after, 1.2))
        warnings_add(warnings, "different_parallelism",
                     "About %s at work before and %.0f after. Thread time adds up over threads, so "
                     "it can grow while the run gets shorter.",
                     round(before) == 1 ? "1 thread was" : name_printf("%.0f threads were", before),
                     after);
}

static void warn_of_facts(const struct comparison *comparison, GPtrArray *warnings)
{
    static const struct {
        const char *key, *code, *noun;
    } facts[] = {
        {"environment", "different_settings", "environment"},
        {"wrap", "different_settings", "SHIFTPROF_WRAP"},
        {"hz", "different_settings", "SHIFTPROF_HZ"},
        {"host", "different_machine", "machine"},
        {"processor", "different_machine", "processor"},
        {"kernel", "different_machine", "kernel"},
        {"glibc", "different_machine", "version of glibc"},
    };
    const struct run *a = newest_run(comparison, SIDE_A), *b = newest_run(comparison, SIDE_B);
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
    bool a = is_debug_build(newest_run(comparison, SIDE_A));
    bool b = is_debug_build(newest_run(comparison, SIDE_B));
    if (a || b)
        warnings_add(warnings, "debug_build",
                     "%s unoptimised or sanitized, and a release build's time goes elsewhere.",
                     a && b ? "Both builds are" : name_printf("The build %s is", side_name(b)));
}

static void warn_of_series(const struct outcome *outcome, enum side side, GPtrArray *warnings)
{
    g_autoptr(GArray) logarithms = series_logarithms(outcome->values[side]);
    double lower, upper;
    if (series_has_two_humps(logarithms, &lower, &upper) && upper - lower > HUMPS_APART)
        warnings_add(warnings, "two_humps",
                     "The runs %s fall into two groups, near %s and %s, and their mean describes "
                     "neither.",
                     side_name(side), format_duration(exp(lower)), format_duration(exp(upper)));
    if (logarithms->len < TREND_RUNS)
        return;
    struct estimate trend = series_trend(logarithms);
    if (fabs(trend.value) > fmax(TREND_SIZE, estimate_margin(trend, TREND_CHANCE)))
        warnings_add(warnings, "trend",
                     "The runs %s drifted by %s from first to last: a cache warming, data piling "
                     "up, or the machine changing.",
                     side_name(side), format_change(expm1(trend.value)));
}

static void warn_of_design(const struct comparison *comparison, GPtrArray *warnings)
{
    const struct outcome *outcome = &comparison->outcome;
    if (!outcome->paired && MIN(outcome->values[SIDE_A]->len, outcome->values[SIDE_B]->len) > 1)
        warnings_add(warnings, "not_interleaved",
                     "The runs were not interleaved, so drift can pass for a change, and they are "
                     "held to a stricter standard. shiftprof ab interleaves them.");
    for (enum side side = 0; side < SIDE_COUNT; side++)
        warn_of_series(outcome, side, warnings);
}

static void warn_of_disk(const struct comparison *comparison, const GPtrArray *findings,
                         GPtrArray *warnings)
{
    if (!findings->len || (comparison->paired && !comparison->findings.seen_once))
        return;
    const struct spot *spot = &((const struct finding *)findings->pdata[0])->spot;
    double a = spot->amount[SIDE_A].calls, b = spot->amount[SIDE_B].calls;
    if (spot->place.state == STATE_FSYNC && a > 0 && b > 0 && !differ(a, b, DIFFERENT_COUNTS))
        warnings_add(warnings, "disk_speed",
                     "The number of syncs did not change, only their speed, and a shared disk "
                     "varies as much by itself.");
}

static void warn_of_labels(const struct comparison *comparison, GPtrArray *warnings)
{
    struct label_mix mix =
        label_mix_compare(comparison->sides[SIDE_A].profile, comparison->sides[SIDE_B].profile);
    if (mix.distance > DIFFERENT_MIX)
        warnings_add(warnings, "label_mix",
                     "The mix of labels differs: %s was %s of the %s before and %s after. To "
                     "compare like with like: --where %s",
                     mix.label, format_share(mix.share[SIDE_A]), mix.of_ops ? "ops" : "time",
                     format_share(mix.share[SIDE_B]), mix.label);
}

/* The message as it would read if it held for both sides. */
static const char *for_both(const struct overview *overview, const struct warning *warning)
{
    const char *subject = name_printf("%s ", overview->profile->source);
    if (g_str_has_prefix(warning->message, subject))
        return name_printf("Each input %s", warning->message + strlen(subject));
    const char *object = name_printf(" of %s", overview->profile->source);
    const char *at = g_strrstr(warning->message, object), *rest = at ? at + strlen(object) : NULL;
    if (!rest || !strchr(" .", *rest))
        return warning->message;
    return name_printf("%.*s of each input%s", (int)(at - warning->message), warning->message,
                       rest);
}

/* Each side's own warnings. One that holds for both is given once. */
static void warn_of_sides(const struct comparison *comparison, GPtrArray *warnings)
{
    const struct overview *sides = comparison->sides;
    g_autoptr(GPtrArray) a = overview_warnings(&sides[SIDE_A]);
    g_autoptr(GPtrArray) b = overview_warnings(&sides[SIDE_B]);
    const GPtrArray *own[SIDE_COUNT] = {a, b};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        g_autoptr(GHashTable) others = g_hash_table_new(NULL, NULL);
        FOR_EACH (struct warning, warning, own[!side])
            g_hash_table_add(others, (void *)for_both(&sides[!side], warning));
        FOR_EACH (struct warning, warning, own[side]) {
            const char *shared = for_both(&sides[side], warning);
            if (g_hash_table_contains(others, shared))
                warnings_add(warnings, warning->code, "%s", shared);
            else
                warnings_add(warnings, warning->code, "(%s) %s", side_name(side), warning->message);
        }
    }
}

static int minor_last(const void *left, const void *right)
{
    return warning_is_minor(*(struct warning *const *)left) -
           warning_is_minor(*(struct warning *const *)right);
}

void fairness_warn(const struct comparison *comparison, GPtrArray *warnings)
{
    if (comparison->experiment)
        FOR_EACH (struct warning, warning, comparison->experiment->warnings)
            warnings_add(warnings, warning->code, "%s", warning->message);
    warn_of_sides(comparison, warnings);
    warn_of_work(comparison, warnings);
    warn_of_metric(comparison, warnings);
    warn_of_labels(comparison, warnings);
    warn_of_parallelism(comparison, warnings);
    warn_of_facts(comparison, warnings);
    warn_of_builds(comparison, warnings);
    warn_of_design(comparison, warnings);
    warn_of_disk(comparison, comparison->findings.shrank, warnings);
    warn_of_disk(comparison, comparison->findings.grew, warnings);
    g_ptr_array_sort(warnings, minor_last);
}
