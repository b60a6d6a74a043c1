#include "cli/destination.h"
#include "cli/inputs.h"
#include "cmd/commands.h"
#include "output/folded.h"

#include <string.h>

static const struct option_spec options[] = {
    {"format", 0, "folded|pprof", "what to write (default: folded)"},
    {"output", 'o', "FILE", "write here, not to standard output"},
    {0},
};

static int run(const struct arguments *arguments, GError **error)
{
    const char *path = arguments_value(arguments, "output");
    g_auto(Sides) sides = {0};
    if (!inputs_load_sides(&sides, arguments, 0, true, error))
        return EXIT_BAD_INPUT;
    inputs_print_warnings(sides.a);
    if (sides.b)
        inputs_print_warnings(sides.b);

    FILE *out = destination_open(arguments, path, error);
    if (!out)
        return EXIT_BAD_INPUT;
    g_autoptr(GPtrArray) paths = paths_total(sides.a, sides.b);
    folded_write(out, paths, sides.b ? 2 : 1, profile_is_in_seconds(sides.a));
    return destination_close(out, path, error) ? EXIT_DONE : EXIT_BAD_INPUT;
}

const struct command command_export = {
    .name = "export",
    .summary = "Write a profile for other tools to read",
    .operands = "INPUT [INPUT]",
    .min_operands = 1,
    .max_operands = 2,
    .options = {options, input_option_specs, input_side_option_specs},
    .examples = "shiftprof export --format folded --state cpu before\n",
    .run = run,
};
