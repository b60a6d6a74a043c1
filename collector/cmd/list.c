#include "cli/explore.h"
#include "cli/inputs.h"
#include "cmd/commands.h"

static const struct option_spec options[] = {
    {"source", 0, "DIRECTORY", "look for source files here first"},
    {0},
};

static int run(const struct arguments *arguments, GError **error)
{
    return explore(arguments, DETAIL_LINES, error);
}

const struct command command_list = {
    .name = "list",
    .summary = "Show the source lines of the functions that match",
    .operands = "REGEX INPUT [INPUT]",
    .min_operands = 2,
    .max_operands = 3,
    .options = {options, explore_option_specs, input_option_specs, input_side_option_specs},
    .examples = "shiftprof list parse before\n"
                "shiftprof list --source ~/src/app store before after\n",
    .run = run,
};
