#include "report/report.h"
#include "cli/html_file.h"
#include "cli/inputs.h"
#include "cmd/commands.h"
#include "render/html/content.h"
#include "render/json/results.h"
#include "render/terminal.h"

static const struct option_spec options[] = {
    {"json", 0, NULL, "print JSON"},
    {0},
};

static int run(const struct arguments *arguments, GError **error)
{
    if (!html_file_check(arguments, NULL, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Profile) profile =
        inputs_load(arguments, arguments_operand(arguments, 0), INPUT_ONLY, false, error);
    if (!profile)
        return EXIT_BAD_INPUT;
    g_autoptr(Summary) summary = summary_create(profile);
    g_autoptr(GPtrArray) document = report_summary(summary);
    if (arguments_has(arguments, "html") &&
        !html_file_write(arguments, html_content_of_summary(summary, document), error))
        return EXIT_BAD_INPUT;
    if (arguments_has(arguments, "json"))
        summary_print_json(summary, stdout);
    else if (!html_file_replaces_output(arguments))
        terminal_print(document, stdout);
    return EXIT_DONE;
}

const struct command command_report = {
    .name = "report",
    .summary = "Show where one run's time went, and what limits it",
    .operands = "INPUT",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, html_option_specs, input_option_specs},
    .examples = "shiftprof report before\n"
                "shiftprof report --state lock,fsync --thread worker before\n"
                "shiftprof report --html report.html before\n"
                "shiftprof report --json before | jq .ledger\n",
    .run = run,
};
