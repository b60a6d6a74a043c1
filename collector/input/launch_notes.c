#include "input/launch_notes.h"

#include "base/each.h"
#include "base/file.h"
#include "base/json_file.h"
#include "base/name.h"

#include <inttypes.h>
#include <math.h>

enum {
    NOTES_VERSION = 1
};

char *run_path(const char *directory, uint64_t run_id, const char *suffix)
{
    return g_strdup_printf("%s/%016" PRIx64 "%s", directory, run_id, suffix);
}

struct run_file run_file_read(const char *directory, uint64_t run_id)
{
    struct run_file file = {0};
    g_autofree char *path = run_path(directory, run_id, RUN_FILE_SUFFIX);
    regular_file_read_start(path, &file, sizeof file);
    return file;
}

void launch_counters_write(json_t *object, const struct counters *counters)
{
    FOR_EACH_COUNTER (counter)
        if (!isnan(counters->values[counter]))
            json_object_set_new(object, counter_key(counter), json_real(counters->values[counter]));
}

struct counters launch_counters_read(const json_t *object)
{
    struct counters counters;
    FOR_EACH_COUNTER (counter) {
        const json_t *value = json_object_get(object, counter_key(counter));
        counters.values[counter] = json_is_number(value) ? fmax(json_number_value(value), 0) : NAN;
    }
    return counters;
}

static json_t *write_pids(GHashTable *pids)
{
    json_t *list = json_array();
    FOR_EACH_VALUE (void, pid, pids)
        json_array_append_new(list, json_integer(GPOINTER_TO_INT(pid)));
    return list;
}

static GHashTable *read_pids(const json_t *list)
{
    GHashTable *pids = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < json_array_size(list); i++)
        g_hash_table_add(pids, GINT_TO_POINTER(json_integer_value(json_array_get(list, i))));
    return pids;
}

bool launch_notes_write(const char *directory, uint64_t run_id, const struct launch_notes *notes,
                        GError **error)
{
    g_autofree char *path = run_path(directory, run_id, ".json");
    json_auto_t *root = json_pack(
        "{s:i, s:o?, s:I, s:i, s:s?, s:b, s:o*, s:b, s:s*, s:i, s:s*}", "version", NOTES_VERSION,
        "work", json_real(notes->work), "ended_ns", (json_int_t)notes->ended_ns, "exit_status",
        notes->exit_status, "commit", notes->commit, "dirty", notes->dirty, "survivors",
        notes->survivors ? write_pids(notes->survivors) : NULL, "server", notes->is_server,
        "why_no_hardware_counters", notes->why_no_hardware_counters, "watch_hz", notes->watch_hz,
        "why_unwatched", notes->why_unwatched);
    launch_counters_write(root, &notes->counters);
    return json_file_write(path, root, error);
}

bool launch_notes_read(const char *directory, uint64_t run_id, struct launch_notes *notes,
                       GError **error)
{
    g_autofree char *path = run_path(directory, run_id, ".json");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return false;
    json_auto_t *root = json_file_read(path, NOTES_VERSION, error);
    if (!root)
        return false;

    json_int_t ended_ns = 0;
    int exit_status = 0;
    json_error_t problem;
    if (json_unpack_ex(root, &problem, 0, "{s:I, s:i}", "ended_ns", &ended_ns, "exit_status",
                       &exit_status) != 0)
        return fail(error, "%s is damaged: %s. Move it away to read the run without it.", path,
                    problem.text);
    double work = json_number_value(json_object_get(root, "work"));
    *notes = (struct launch_notes){
        .work = work > 0 ? work : NAN,
        .ended_ns = ended_ns > 0 ? (uint64_t)ended_ns : 0,
        .exit_status = exit_status,
        .commit = name_intern(json_string_value(json_object_get(root, "commit"))),
        .dirty = json_is_true(json_object_get(root, "dirty")),
        .is_server = json_is_true(json_object_get(root, "server")),
        .counters = launch_counters_read(root),
        .why_no_hardware_counters =
            name_intern(json_string_value(json_object_get(root, "why_no_hardware_counters"))),
        .watch_hz = (unsigned)json_integer_value(json_object_get(root, "watch_hz")),
        .why_unwatched = name_intern(json_string_value(json_object_get(root, "why_unwatched"))),
        .survivors = read_pids(json_object_get(root, "survivors")),
    };
    return true;
}
