#include "base/each.h"
#include "cmd/commands.h"
#include "input/recording.h"

static int run_seal(const struct arguments *arguments, GError **error)
{
    g_autoptr(GPtrArray) warnings = warnings_create();
    FOR_EACH (const char, directory, arguments->operands)
        if (!recording_seal(directory, ALL_RUNS, warnings, error))
            return EXIT_BAD_INPUT;
    FOR_EACH (struct warning, warning, warnings)
        fprintf(stderr, "shiftprof: warning: %s\n", warning->message);
    return EXIT_DONE;
}

const struct command command_seal = {
    .name = "seal",
    .summary = "Store a run's symbols in its directory, so that it can be read anywhere",
    .operands = "DIR...",
    .min_operands = 1,
    .max_operands = UINT_MAX,
    .examples = "shiftprof seal before after\n"
                "shiftprof seal run && tar czf run.tar.gz --exclude=binaries run\n",
    .run = run_seal,
};
