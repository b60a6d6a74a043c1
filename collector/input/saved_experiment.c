#include "input/saved_experiment.h"

#include "base/each.h"
#include "base/json_file.h"
#include "base/name.h"
#include "model/warning.h"

#include <math.h>

#define INDEX_FILE "experiment.json"

enum {
    EXPERIMENT_VERSION = 1,
    MAX_WARNINGS = 100,
};

static const struct {
    const char *key, *directory;
} roles[ROLE_COUNT] = {
    [ROLE_A] = {"a", "ops-a"},
    [ROLE_B] = {"b", "ops-b"},
    [ROLE_PROFILED_A] = {"profiled_a", "a"},
    [ROLE_PROFILED_B] = {"profiled_b", "b"},
    [ROLE_CONTROL_A] = {"control_a", "ops-control-a"},
    [ROLE_CONTROL_B] = {"control_b", "ops-control-b"},
};

char *role_directory(const char *directory, enum pair_role role)
{
    return g_build_filename(directory, roles[role].directory, NULL);
}

struct saved_experiment *saved_experiment_create(const char *directory)
{
    struct saved_experiment saved = {
        .directory = g_strdup(directory),
        .pairs = g_array_new(FALSE, FALSE, sizeof(struct saved_pair)),
        .options = g_array_new(FALSE, FALSE, sizeof(struct saved_option)),
        .warnings = warnings_create(),
    };
    return g_memdup2(&saved, sizeof saved);
}

void saved_experiment_destroy(struct saved_experiment *saved)
{
    g_free(saved->directory);
    g_array_unref(saved->pairs);
    g_array_unref(saved->options);
    g_ptr_array_unref(saved->warnings);
    g_free(saved);
}

bool saved_experiment_exists(const char *directory)
{
    g_autofree char *path = g_build_filename(directory, INDEX_FILE, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static json_t *write_pair(const struct saved_pair *pair)
{
    json_t *object = json_object();
    for (enum pair_role role = 0; role < ROLE_COUNT; role++) {
        const struct saved_launch *launch = &pair->launches[role];
        if (launch->elapsed > 0)
            json_object_set_new(object, roles[role].key,
                                json_pack("{s:f, s:f, s:o*, s:s*}", "started", launch->started,
                                          "elapsed_s", launch->elapsed, "work",
                                          json_real(launch->work), "run", launch->run));
    }
    return object;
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
    FOR_EACH_ITEM (struct saved_pair, pair, saved->pairs)
        json_array_append_new(pairs, write_pair(pair));

    json_auto_t *root = json_pack("{s:i, s:s, s:s, s:i, s:o, s:o, s:o}", "version",
                                  EXPERIMENT_VERSION, "command_a", saved->command_a, "command_b",
                                  saved->command_b, "planned_pairs", (int)saved->planned_pairs,
                                  "options", options, "warnings", warnings, "pairs", pairs);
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

static struct saved_pair read_pair(const json_t *object)
{
    struct saved_pair pair;
    for (enum pair_role role = 0; role < ROLE_COUNT; role++) {
        const json_t *launch = json_object_get(object, roles[role].key);
        double work = number_at(launch, "work");
        pair.launches[role] = (struct saved_launch){
            .started = number_at(launch, "started"),
            .elapsed = MAX(number_at(launch, "elapsed_s"), 0),
            .work = work > 0 ? work : NAN,
            .run = name_at(launch, "run"),
        };
    }
    return pair;
}

static bool are_alike(const struct saved_launch *one, const struct saved_launch *other)
{
    return (one->elapsed > 0) == (other->elapsed > 0) && !one->run == !other->run &&
           (one->elapsed > 0 || !one->run);
}

static bool pairs_are_whole(const struct saved_experiment *saved)
{
    for (unsigned i = 0; i < saved->pairs->len; i++)
        for (enum pair_role role = 0; role < ROLE_COUNT; role++)
            if (!are_alike(saved_launch_at(saved, i, role),
                           saved_launch_at(saved, 0, role - role % 2)))
                return false;
    return saved->pairs->len > 0 && saved_launch_at(saved, 0, ROLE_A)->elapsed > 0;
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
        struct saved_pair pair = read_pair(item);
        g_array_append_val(saved->pairs, pair);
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
    saved->planned_pairs = (unsigned)CLAMP(number_at(root, "planned_pairs"), 0, G_MAXINT);
    if (saved->command_a && saved->command_b && read_lists(saved, root))
        return g_steal_pointer(&saved);
    fail(error,
         "%s is damaged: a command or a launch is missing. To compare the profiles alone: "
         "shiftprof diff %s/a %s/b",
         path, directory, directory);
    return NULL;
}
