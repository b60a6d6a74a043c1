#include "cli/explore.h"
#include "cli/inputs.h"
#include "cmd/commands.h"

static int run(const struct arguments *arguments, GError **error)
{
    return explore(arguments, DETAIL_CALLS, error);
}

const struct command command_peek = {
    .name = "peek",
    .summary = "Show the callers and callees of the functions that match",
    .operands = "REGEX INPUT [INPUT]",
    .min_operands = 2,
    .max_operands = 3,
    .options = {explore_option_specs, input_option_specs, input_side_option_specs},
    .examples = "shiftprof peek fdatasync before\n"
                "shiftprof peek '^store$' before after\n",
    .run = run,
};
