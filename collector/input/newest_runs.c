#include "input/newest_runs.h"

#include <shiftprof_dump.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

struct dated {
    char *name;
    gint64 written;
};

/* When its newest dump was written, in nanoseconds, or 0 if it holds none. */
static gint64 last_written(const char *directory)
{
    gint64 last = 0;
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(directory, name, NULL);
        struct stat status;
        if (g_str_has_suffix(name, DUMP_SUFFIX) && stat(path, &status) == 0)
            last = MAX(last, status.st_mtim.tv_sec * G_GINT64_CONSTANT(1000000000) +
                                 status.st_mtim.tv_nsec);
    }
    return last;
}

static int older_first(const void *left, const void *right)
{
    const struct dated *a = left, *b = right;
    return a->written != b->written ? (a->written > b->written) - (a->written < b->written)
                                    : strcmp(a->name, b->name);
}

GPtrArray *newest_runs(const char *directory, unsigned most)
{
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(struct dated));
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(directory, name, NULL);
        gint64 written = last_written(path);
        if (written)
            g_array_append_vals(runs, &(struct dated){g_strdup(name), written}, 1);
    }
    g_array_sort(runs, older_first);

    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < runs->len; i++)
        g_ptr_array_add(names, g_array_index(runs, struct dated, i).name);
    if (names->len > most)
        g_ptr_array_remove_range(names, 0, names->len - most);
    return names;
}
