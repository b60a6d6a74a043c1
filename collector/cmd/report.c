#include "output/report.h"
#include "cli/html_file.h"
#include "cli/inputs.h"
#include "cmd/commands.h"
#include "output/html/content.h"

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
    if (arguments_has(arguments, "html") &&
        !html_file_write(arguments, html_content_of_summary(summary), error))
        return EXIT_BAD_INPUT;
    struct terminal terminal = terminal_open(stdout);
    if (arguments_has(arguments, "json"))
        report_print_json(summary, stdout);
    else if (!html_file_replaces_output(arguments))
        report_print(summary, &terminal);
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
