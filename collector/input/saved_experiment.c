#include "input/saved_experiment.h"

#include "base/each.h"
#include "base/json_file.h"
#include "base/name.h"
#include "input/launch_notes.h"
#include "model/warning.h"

#include <math.h>
#include <string.h>

#define INDEX_FILE "experiment.json"

enum {
    EXPERIMENT_VERSION = 1,
    MAX_WARNINGS = 100,
    MAX_VARIANTS = 32,
};

const char *const outcome_variants[2] = {"a", "b"};
const char *const profiled_variants[2] = {"profiled_a", "profiled_b"};
const char *const control_variants[2] = {"control_a", "control_b"};

char *variant_directory(const char *directory, const char *variant)
{
    const char *profiled = "profiled_";
    if (g_str_has_prefix(variant, profiled))
        return g_build_filename(directory, variant + strlen(profiled), NULL);
    g_autofree char *name = g_strdelimit(g_strconcat("ops-", variant, NULL), "_", '-');
    return g_build_filename(directory, name, NULL);
}

const struct saved_launch *saved_launch_at(const struct saved_experiment *saved, unsigned pair,
                                           const char *variant)
{
    FOR_EACH_ITEM (struct saved_launch, launch, (GArray *)saved->pairs->pdata[pair])
        if (strcmp(launch->variant, variant) == 0)
            return launch;
    return NULL;
}

struct saved_experiment *saved_experiment_create(const char *directory)
{
    struct saved_experiment saved = {
        .directory = g_strdup(directory),
        .pairs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .options = g_array_new(FALSE, FALSE, sizeof(struct saved_option)),
        .warnings = warnings_create(),
    };
    return g_memdup2(&saved, sizeof saved);
}

void saved_experiment_destroy(struct saved_experiment *saved)
{
    g_free(saved->directory);
    g_ptr_array_unref(saved->pairs);
    g_array_unref(saved->options);
    g_ptr_array_unref(saved->warnings);
    g_free(saved);
}

bool saved_experiment_exists(const char *directory)
{
    g_autofree char *path = g_build_filename(directory, INDEX_FILE, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static json_t *write_pair(const GArray *pair)
{
    json_t *launches = json_object();
    FOR_EACH_ITEM (struct saved_launch, launch, pair) {
        json_t *object =
            json_pack("{s:f, s:f, s:o*, s:s*}", "started", launch->started, "elapsed_s",
                      launch->elapsed, "work", json_real(launch->work), "run", launch->run);
        launch_counters_write(object, &launch->counters);
        json_object_set_new(launches, launch->variant, object);
    }
    return launches;
}

bool saved_experiment_write(const struct saved_experiment *saved, GError **error)
{
    json_t *options = json_array(), *warnings = json_array(), *pairs = json_array();
    FOR_EACH_ITEM (struct saved_option, option, saved->options)
        json_array_append_new(
            options, json_pack("{s:s, s:s}", "name", option->name, "value", option->value));
    FOR_EACH (struct warning, warning, saved->warnings)
        json_array_append_new(warnings, json_pack("{s:s, s:s}", "code", warning_name(warning->code),
                                                  "message", warning->message));
    FOR_EACH (GArray, pair, saved->pairs)
        json_array_append_new(pairs, write_pair(pair));

    json_auto_t *root = json_pack(
        "{s:i, s:s, s:s, s:b, s:i, s:o, s:o, s:o}", "version", EXPERIMENT_VERSION, "command_a",
        saved->command_a, "command_b", saved->command_b, "duet", saved->is_duet, "planned_pairs",
        (int)saved->planned_pairs, "options", options, "warnings", warnings, "pairs", pairs);
    g_autofree char *path = g_build_filename(saved->directory, INDEX_FILE, NULL);
    return json_file_write(path, root, error);
}

static const char *name_at(const json_t *object, const char *key)
{
    return name_intern(json_string_value(json_object_get(object, key)));
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static GArray *read_pair(json_t *launches)
{
    GArray *pair = g_array_new(false, false, sizeof(struct saved_launch));
    const char *variant;
    json_t *object;
    json_object_foreach(launches, variant, object)
    {
        double work = number_at(object, "work");
        struct saved_launch launch = {
            .variant = name_intern(variant),
            .run = name_at(object, "run"),
            .started = number_at(object, "started"),
            .elapsed = number_at(object, "elapsed_s"),
            .work = work > 0 ? work : NAN,
            .counters = launch_counters_read(object),
        };
        if (launch.elapsed > 0 && pair->len < MAX_VARIANTS)
            g_array_append_val(pair, launch);
    }
    return pair;
}

/* Whether both variants are in all pairs or in none, and likewise their recordings. */
static bool are_whole(const struct saved_experiment *saved, const char *const variants[2])
{
    const struct saved_launch *first = saved_launch_at(saved, 0, variants[0]);
    for (unsigned i = 0; i < 2 * saved->pairs->len; i++) {
        const struct saved_launch *launch = saved_launch_at(saved, i / 2, variants[i % 2]);
        if (!launch != !first || (launch && !launch->run != !first->run))
            return false;
    }
    return true;
}

static bool pairs_are_whole(const struct saved_experiment *saved)
{
    return saved->pairs->len > 0 && saved_launch_at(saved, 0, outcome_variants[0]) &&
           are_whole(saved, outcome_variants) && are_whole(saved, profiled_variants) &&
           are_whole(saved, control_variants);
}

static bool read_lists(struct saved_experiment *saved, const json_t *root)
{
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(root, "options"), i, item)
    {
        struct saved_option option = {name_at(item, "name"), name_at(item, "value")};
        if (!option.name || !option.value)
            return false;
        g_array_append_val(saved->options, option);
    }
    json_array_foreach(json_object_get(root, "warnings"), i, item)
    {
        enum warning_code code = warning_named(name_at(item, "code"));
        const char *message = name_at(item, "message");
        if (code == WARNING_COUNT || !message || i >= MAX_WARNINGS)
            return false;
        warnings_add(saved->warnings, code, "%s", message);
    }
    json_array_foreach(json_object_get(root, "pairs"), i, item)
    {
        g_ptr_array_add(saved->pairs, read_pair(item));
    }
    return pairs_are_whole(saved);
}

struct saved_experiment *saved_experiment_read(const char *directory, GError **error)
{
    g_autofree char *path = g_build_filename(directory, INDEX_FILE, NULL);
    json_auto_t *root = json_file_read(path, EXPERIMENT_VERSION, error);
    if (!root)
        return NULL;
    g_autoptr(SavedExperiment) saved = saved_experiment_create(directory);
    saved->command_a = name_at(root, "command_a");
    saved->command_b = name_at(root, "command_b");
    saved->is_duet = json_is_true(json_object_get(root, "duet"));
    saved->planned_pairs = (unsigned)CLAMP(number_at(root, "planned_pairs"), 0, G_MAXINT);
    if (saved->command_a && saved->command_b && read_lists(saved, root))
        return g_steal_pointer(&saved);
    fail(error,
         "%s is damaged: a command or a launch is missing. To compare the profiles alone: "
         "shiftprof diff %s/a %s/b",
         path, directory, directory);
    return NULL;
}
