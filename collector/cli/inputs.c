#include "cli/inputs.h"

#include "input/input.h"

const struct option_spec input_option_specs[] = {
    {"merge", 0, NULL, "pool runs even if their builds, commands or settings differ"},
    {0},
};

struct profile *inputs_load(const struct arguments *arguments, const char *path,
                            G_GNUC_UNUSED enum input_side side, bool with_events, GError **error)
{
    struct input_options options = {with_events, arguments_has(arguments, "merge")};
    return input_load(path, &options, error);
}
