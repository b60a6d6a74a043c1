#include "input/launch_notes.h"

#include "base/json_file.h"
#include "base/name.h"

#include <inttypes.h>
#include <math.h>

enum {
    NOTES_VERSION = 1
};

static char *notes_path(const char *directory, uint64_t run_id)
{
    return g_strdup_printf("%s/%016" PRIx64 ".json", directory, run_id);
}

static json_t *write_pids(const GArray *pids)
{
    json_t *list = pids ? json_array() : NULL;
    for (unsigned i = 0; pids && i < pids->len; i++)
        json_array_append_new(list, json_integer(g_array_index(pids, pid_t, i)));
    return list;
}

static int compare_pids(const void *a, const void *b)
{
    pid_t first = *(const pid_t *)a, second = *(const pid_t *)b;
    return (first > second) - (first < second);
}

static GArray *read_pids(const json_t *list)
{
    if (!json_array_size(list))
        return NULL;
    GArray *pids = g_array_new(FALSE, FALSE, sizeof(pid_t));
    for (size_t i = 0; i < json_array_size(list); i++) {
        pid_t pid = (pid_t)json_integer_value(json_array_get(list, i));
        g_array_append_val(pids, pid);
    }
    g_array_sort(pids, compare_pids);
    return pids;
}

bool launch_notes_has_survivor(const struct launch_notes *notes, pid_t pid)
{
    return notes->survivors && g_array_binary_search(notes->survivors, &pid, compare_pids, NULL);
}

bool launch_notes_write(const char *directory, uint64_t run_id, const struct launch_notes *notes,
                        GError **error)
{
    g_autofree char *path = notes_path(directory, run_id);
    json_auto_t *root =
        json_pack("{s:i, s:o?, s:I, s:i, s:s?, s:b, s:o*}", "version", NOTES_VERSION, "work",
                  json_real(notes->work), "ended_ns", (json_int_t)notes->ended_ns, "exit_status",
                  notes->exit_status, "commit", notes->commit, "dirty", notes->dirty, "survivors",
                  write_pids(notes->survivors));
    return json_file_write(path, root, error);
}

bool launch_notes_read(const char *directory, uint64_t run_id, struct launch_notes *notes,
                       GError **error)
{
    g_autofree char *path = notes_path(directory, run_id);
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
        .survivors = read_pids(json_object_get(root, "survivors")),
    };
    return true;
}
