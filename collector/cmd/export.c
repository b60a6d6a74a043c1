#include "cli/destination.h"
#include "cli/inputs.h"
#include "cmd/commands.h"
#include "output/folded.h"

#include "base/each.h"

#include <string.h>

static const struct option_spec options[] = {
    {"format", 0, "folded|pprof", "what to write (default: folded)"},
    {"state", 0, "STATE", "only this state"},
    {"output", 'o', "FILE", "write here, not to standard output"},
    {0},
};

static bool keep_state(struct profile *profile, const char *name, GError **error)
{
    enum state state = 0;
    while (state < STATE_COUNT && strcmp(state_name(state), name) != 0)
        state++;
    if (state == STATE_COUNT)
        return fail(error, "there is no state '%s'.", name);
    FOR_EACH (struct run, run, profile->runs)
        FOR_EACH (struct site, site, run->sites)
            if (site->state != state)
                site->weight = 0;
    return true;
}

static int run(const struct arguments *arguments, GError **error)
{
    const char *path = arguments_value(arguments, "output");
    const char *state = arguments_value(arguments, "state");
    g_autoptr(Profile) profile =
        inputs_load(arguments, arguments_operand(arguments, 0), INPUT_ONLY, false, error);
    if (!profile || (state && !keep_state(profile, state, error)))
        return EXIT_BAD_INPUT;
    FOR_EACH (struct warning, warning, profile->warnings)
        fprintf(stderr, "shiftprof: warning: %s\n", warning->message);

    FILE *out = destination_open(arguments, path, error);
    if (!out)
        return EXIT_BAD_INPUT;
    g_autoptr(GPtrArray) paths = paths_total(profile, NULL);
    folded_write(out, paths, 1, profile_is_in_seconds(profile));
    return destination_close(out, path, error) ? EXIT_DONE : EXIT_BAD_INPUT;
}

const struct command command_export = {
    .name = "export",
    .summary = "Write a profile for other tools to read",
    .operands = "INPUT",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, input_option_specs},
    .examples = "shiftprof export --format folded --state cpu before\n",
    .run = run,
};
