#include "experiment/replay.h"

#include "base/each.h"
#include "base/name.h"
#include "cli/compare.h"
#include "experiment/load.h"

#include <string.h>

/* Gates and destinations are left out: a saved file never decides those. */
static bool shapes_report(const char *name)
{
    static const char *const comparing[] = {"metric", "min-effect", "work", "per-second", NULL};
    for (const struct option_spec *option = input_option_specs; option->name; option++)
        if (strcmp(option->name, name) == 0)
            return true;
    return g_strv_contains(comparing, name);
}

void replay_keep_options(struct saved_experiment *saved, const struct arguments *arguments)
{
    g_autofree const char **names =
        (const char **)g_hash_table_get_keys_as_array(arguments->options, NULL);
    for (const char **name = names; *name; name++)
        FOR_EACH (const char, value, arguments_values(arguments, *name)) {
            struct saved_option option = {name_intern(*name), name_intern(value)};
            if (shapes_report(option.name))
                g_array_append_val(saved->options, option);
        }
}

int replay_report(const char *directory, const struct arguments *arguments, GError **error)
{
    g_autoptr(SavedExperiment) saved = saved_experiment_read(directory, error);
    if (!saved)
        return EXIT_BAD_INPUT;
    g_auto(Arguments) all;
    arguments_init(&all);
    arguments_add_all(&all, arguments, "");
    FOR_EACH_ITEM (struct saved_option, option, saved->options)
        if (shapes_report(option->name) && !arguments_has(arguments, option->name))
            arguments_add(&all, option->name, option->value);

    if (saved->is_duet)
        arguments_add(&all, "duet", "");

    struct compare_options options;
    if (!compare_options_parse(&options, &all, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Experiment) experiment = experiment_load_outcomes(saved, &all, error);
    g_auto(Sides) sides = {0};
    if (!experiment || !experiment_load_profiles(&sides, experiment, saved, &all, error))
        return EXIT_BAD_INPUT;
    return compare_and_print(sides.a, sides.b, experiment, &options, error);
}
