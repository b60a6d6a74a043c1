#include "cli/compare.h"

#include "base/each.h"
#include "base/name.h"
#include "cli/html_file.h"
#include "render/html/content.h"
#include "render/json/results.h"
#include "render/markdown.h"
#include "render/terminal.h"
#include "report/report.h"
#include "select/range.h"

#include <math.h>
#include <string.h>

const struct option_spec compare_option_specs[] = {
    {"json", 0, NULL, "print JSON"},
    {"markdown", 0, NULL, "print a summary for a pull request"},
    {"work", 0, "A,B", "units of work in a run of each side: compare per unit"},
    {"per-second", 0, NULL, "compare per second of running, as for a service"},
    {"metric", 0, "NAME", "the outcome: cpu, peak_rss, allocated_bytes, instructions or OP:p99"},
    {"min-effect", 0, "2%|5ms", "the smallest change that matters (default: 2%; a duet, 0.5%)"},
    {"fail-on", 0, "VERDICT,...", "exit with 1 on these verdicts, such as slower,inconclusive"},
    {"bisect", 0, NULL, "for git bisect run: exit with 1 if slower, 125 if inconclusive"},
    {0},
};

/* A finite number that is all of `text` but for `suffix`, or NAN. */
static double parse_number(const char *text, const char *suffix)
{
    char *end;
    double number = g_ascii_strtod(text, &end);
    return end != text && strcmp(end, suffix) == 0 && isfinite(number) ? number : NAN;
}

static bool parse_work(const char *text, double work[SIDE_COUNT], GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", SIDE_COUNT);
    FOR_EACH_SIDE (side) {
        work[side] = parts[0] ? parse_number(parts[side] ? parts[side] : parts[0], "") : NAN;
        if (!(work[side] > 0))
            return fail(error,
                        "--work takes the units of work in a run of each side, such as 1000,3000, "
                        "or one number for both; not '%s'.",
                        text);
    }
    return true;
}

static bool parse_metric(const char *text, struct metric *metric, GError **error)
{
    return metric_parse(text, metric) ||
           fail(error,
                "--metric takes elapsed, cpu, peak_rss, allocated_bytes, instructions, or an op "
                "with "
                "its mean, p50, p95, p99, p99.9 or max, such as request:p99; not '%s'.",
                text);
}

static bool parse_min_effect(const char *text, struct outcome_rules *rules, GError **error)
{
    double percent = parse_number(text, "%");
    rules->min_effect = percent / 100;
    rules->min_effect_is_absolute = isnan(percent);
    bool lacks_unit = !isnan(parse_number(text, ""));
    if (isnan(percent) && !lacks_unit && !range_parse_duration(text, &rules->min_effect))
        rules->min_effect = NAN;
    if (!(rules->min_effect >= 0))
        return fail(error, "--min-effect takes a share or a time, such as 2%% or 5ms; not '%s'.",
                    text);
    return !rules->min_effect_is_absolute || metric_is_time(rules->metric) ||
           fail(error, "this outcome is not a time, so --min-effect takes a share, such as 2%%.");
}

/* A duet's sides take turns on one CPU, so the clock says nothing of either. */
static bool check_duet_metric(struct metric metric, GError **error)
{
    return (metric.kind != METRIC_ELAPSED && !metric.op) ||
           fail(error,
                "the sides of a duet share a CPU, so it cannot compare %s. Leave out --metric or "
                "--duet.",
                metric_name(metric, BASIS_PER_RUN));
}

static bool parse_verdicts(const char *text, unsigned *verdicts, GError **error)
{
    g_auto(GStrv) words = g_strsplit(*text ? text : " ", ",", -1);
    for (char **word = words; *word; word++) {
        enum verdict verdict = 0;
        while (verdict < VERDICT_COUNT && strcmp(*word, verdict_name(verdict)) != 0)
            verdict++;
        if (verdict == VERDICT_COUNT)
            return fail(
                error,
                "--fail-on takes a list of slower, inconclusive, unchanged and faster; not '%s'.",
                text);
        *verdicts |= 1U << verdict;
    }
    return true;
}

bool compare_options_parse(struct compare_options *options, const struct arguments *arguments,
                           GError **error)
{
    bool json = arguments_has(arguments, "json"), markdown = arguments_has(arguments, "markdown");
    bool duet = arguments_has(arguments, "duet");
    *options = (struct compare_options){
        .comparison.outcome.metric.kind = duet ? METRIC_CPU : METRIC_ELAPSED,
        .comparison.outcome.min_effect = duet ? DUET_MIN_EFFECT : DEFAULT_MIN_EFFECT,
        .has_metric = duet || arguments_has(arguments, "metric"),
        .comparison.per_second = arguments_has(arguments, "per-second"),
        .work = {NAN, NAN},
        .form = json       ? COMPARE_JSON
                : markdown ? COMPARE_MARKDOWN
                           : COMPARE_TEXT,
        .bisect = arguments_has(arguments, "bisect"),
        .arguments = arguments,
    };
    if (json && markdown)
        return fail(error, "--json and --markdown both print to standard output. Choose one.");
    const char *work = arguments_value(arguments, "work");
    if (work && options->comparison.per_second)
        return fail(error, "--work and --per-second each set the basis. Choose one.");
    FOR_EACH (const char, verdicts, arguments_values(arguments, "fail-on"))
        if (!parse_verdicts(verdicts, &options->failing_verdicts, error))
            return false;
    if (options->bisect && !options->failing_verdicts)
        options->failing_verdicts = 1U << VERDICT_SLOWER;

    struct outcome_rules *rules = &options->comparison.outcome;
    const char *metric = arguments_value(arguments, "metric");
    const char *min_effect = arguments_value(arguments, "min-effect");
    return (!work || parse_work(work, options->work, error)) &&
           (!metric || parse_metric(metric, &rules->metric, error)) &&
           (!duet || check_duet_metric(rules->metric, error)) &&
           (!min_effect || parse_min_effect(min_effect, rules, error));
}

struct outcome_rules compare_options_rules(const struct compare_options *options,
                                           const GPtrArray *a, const GPtrArray *b)
{
    struct outcome_rules rules = options->comparison.outcome;
    for (enum metric_kind kind = METRIC_REPORTED_TIME; kind <= METRIC_REPORTED; kind++) {
        struct metric reported = {.kind = kind};
        if (!options->has_metric && metric_is_known(reported, a) && metric_is_known(reported, b))
            rules.metric = reported;
    }
    return rules;
}

static void set_work(const GPtrArray *runs, double work)
{
    FOR_EACH (struct run, run, runs)
        run->work = isnan(work) ? run->work : work;
}

static void set_experiment_work(struct experiment *experiment, const double work[SIDE_COUNT])
{
    set_work(experiment->a, work[SIDE_A]);
    set_work(experiment->b, work[SIDE_B]);
    set_work(experiment->profiled_a, work[SIDE_A]);
    set_work(experiment->profiled_b, work[SIDE_B]);
    set_work(experiment->control_a, work[SIDE_A]);
    set_work(experiment->control_b, work[SIDE_A]);
}

static bool fail_for_counter(const struct overview *lacking, struct metric metric, GError **error)
{
    const struct profile *profile = lacking->profile;
    const char *why = !profile_is_recording(profile)        ? "it is not a recording"
                      : profile->partial || profile->ranged ? "that is counted only for whole runs"
                      : metric.kind == METRIC_INSTRUCTIONS
                          ? profile_newest_run(profile)->why_no_hardware_counters
                          : NULL;
    return fail(error, "%s has no %s for --metric, because %s.", profile->source,
                metric_name(metric, BASIS_PER_RUN), why ?: "none was recorded");
}

static bool check_metric(const struct comparison *comparison, GError **error)
{
    const struct outcome *outcome = &comparison->outcome;
    if (outcome->metric.kind == METRIC_ELAPSED || !isnan(outcome->change))
        return true;
    const struct overview *a = &comparison->sides[SIDE_A], *b = &comparison->sides[SIDE_B];
    if (!outcome->metric.op)
        return fail_for_counter(a->counters.values[metric_counter(outcome->metric)] > 0 ? b : a,
                                outcome->metric, error);
    const struct overview *lacking = latencies_lookup(a->latencies, outcome->metric.op) ? b : a;
    if (!lacking->latencies->len)
        return fail(error, "--metric needs ops, and %s has none. Mark them with shiftprof.h.",
                    lacking->profile->source);
    return fail(error, "%s has no op named '%s' for --metric. Its main op is '%s'.",
                lacking->profile->source, outcome->metric.op,
                ((struct latency *)lacking->latencies->pdata[0])->op);
}

static int exit_status(enum verdict verdict, const struct compare_options *options)
{
    if (options->bisect && verdict == VERDICT_INCONCLUSIVE)
        return EXIT_CANNOT_TELL;
    return options->failing_verdicts >> verdict & 1 ? EXIT_GATE_FAILED : EXIT_DONE;
}

int compare_and_print(struct profile *a, struct profile *b, struct experiment *experiment,
                      const struct compare_options *options, GError **error)
{
    set_work(a->runs, options->work[SIDE_A]);
    set_work(b->runs, options->work[SIDE_B]);
    if (experiment)
        set_experiment_work(experiment, options->work);
    struct comparison_options wanted = options->comparison;
    wanted.outcome = compare_options_rules(options, experiment ? experiment->a : a->runs,
                                           experiment ? experiment->b : b->runs);
    if (metric_is_memory(wanted.outcome.metric) && !arguments_has(options->arguments, "column") &&
        profile_has_column(a, VALUE_BYTES) && profile_has_column(b, VALUE_BYTES)) {
        profile_set_column(a, VALUE_BYTES);
        profile_set_column(b, VALUE_BYTES);
    }
    g_autoptr(Comparison) comparison = comparison_create(a, b, experiment, &wanted);
    if (!check_metric(comparison, error))
        return EXIT_BAD_INPUT;
    g_autoptr(GPtrArray) document = report_comparison(comparison, terminal_height);
    if (arguments_has(options->arguments, "html") &&
        !html_file_write(options->arguments, html_content_of_comparison(comparison, document),
                         error))
        return EXIT_BAD_INPUT;

    if (options->form == COMPARE_JSON)
        json_print(comparison_json(comparison), stdout);
    else if (options->form == COMPARE_MARKDOWN)
        markdown_print(document, verdict_name(comparison->outcome.verdict), stdout);
    else if (!html_file_replaces_output(options->arguments))
        terminal_print(document, stdout);
    return exit_status(comparison->outcome.verdict, options);
}
