#include "base/notice.h"
#include "cli/compare.h"
#include "cli/html_file.h"
#include "cli/inputs.h"
#include "cmd/commands.h"
#include "experiment/replay.h"
#include "input/newest_runs.h"

static int compare_operands(const struct arguments *arguments, GError **error)
{
    struct compare_options options;
    if (!compare_options_parse(&options, arguments, error))
        return EXIT_BAD_INPUT;
    g_auto(Sides) sides = {0};
    if (!inputs_load_sides(&sides, arguments, 0, INPUT_TO_SHOW, error))
        return EXIT_BAD_INPUT;
    if (!sides.b) {
        fail(error, "%s is only one side. Give two: shiftprof diff BEFORE AFTER", sides.a->source);
        return EXIT_BAD_INPUT;
    }
    return compare_and_print(sides.a, sides.b, NULL, &options, error);
}

static int compare_newest(const struct arguments *arguments, GError **error)
{
    g_autoptr(GPtrArray) newest = newest_runs(".", SIDE_COUNT);
    if (newest->len < SIDE_COUNT) {
        fail(error,
             "with no inputs, diff takes the two newest runs in this directory, and it has %s. "
             "Name them (shiftprof diff BEFORE AFTER), or make them with shiftprof record.",
             newest->len ? "only one" : "none");
        return EXIT_BAD_INPUT;
    }
    notice("comparing the two newest runs here: %s (before) and %s (after).",
           (char *)newest->pdata[SIDE_A], (char *)newest->pdata[SIDE_B]);
    struct arguments with_newest = *arguments;
    with_newest.operands = newest;
    return compare_operands(&with_newest, error);
}

static int run(const struct arguments *arguments, GError **error)
{
    if (!html_file_check(arguments, NULL, error))
        return EXIT_BAD_INPUT;
    const char *first = arguments_operand(arguments, 0);
    if (arguments->operands->len == 1 && saved_experiment_exists(first))
        return replay_report(first, arguments, error);
    return arguments->operands->len ? compare_operands(arguments, error)
                                    : compare_newest(arguments, error);
}

const struct command command_diff = {
    .name = "diff",
    .summary = "Say whether B is faster than A, and where the time went",
    .operands = "[A B | EXPERIMENT]",
    .min_operands = 0,
    .max_operands = 2,
    .options = {compare_option_specs, html_option_specs, input_option_specs,
                input_side_option_specs},
    .examples = "shiftprof diff before after\n"
                "shiftprof diff                                 # the two newest runs here\n"
                "shiftprof diff --html report.html before after\n"
                "shiftprof diff --work 10000,30000 before after # per request\n"
                "shiftprof diff --metric request:p99 --fail-on slower before after\n"
                "shiftprof diff --range-a -11m..-10m --range-b -1m.. service\n",
    .run = run,
};
