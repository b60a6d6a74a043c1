#include "cli/explore.h"
#include "cli/inputs.h"
#include "cmd/commands.h"

static int run(const struct arguments *arguments, GError **error)
{
    return explore(arguments, DETAIL_NONE, error);
}

const struct command command_top = {
    .name = "top",
    .summary = "Show functions by self and total time, or by the change in them",
    .operands = "INPUT [INPUT]",
    .min_operands = 1,
    .max_operands = 2,
    .options = {explore_option_specs, input_option_specs, input_side_option_specs},
    .examples = "shiftprof top --state cpu before\n"
                "shiftprof top --state lock --by lock after\n"
                "shiftprof top --relative before after\n"
                "shiftprof top --range-a -20m..-10m --range-b -10m.. service\n",
    .run = run,
};
