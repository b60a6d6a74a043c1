#include "input/newest_runs.h"

#include "base/each.h"
#include "base/file.h"
#include "input/dump/catalogue.h"

#include <string.h>

/* When its newest dump was written, in nanoseconds, or 0 if it holds none. */
static gint64 last_written(const char *directory)
{
    gint64 last = 0;
    g_autoptr(GPtrArray) dumps = catalogue_dump_paths(directory, ALL_RUNS);
    struct stat status;
    FOR_EACH (char, dump, dumps)
        if (stat(dump, &status) == 0)
            last = MAX(last, status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec);
    return last;
}

GPtrArray *newest_runs(const char *directory, unsigned most)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(gint64));
    g_autoptr(GPtrArray) entries = directory_list(directory, "*");
    FOR_EACH (char, path, entries) {
        gint64 written = last_written(path);
        if (!written)
            continue;
        char *name = g_path_get_basename(path);
        unsigned at = 0;
        while (at < names->len && (COMPARE(g_array_index(times, gint64, at), written)
                                       ?: strcmp(names->pdata[at], name)) < 0)
            at++;
        g_array_insert_val(times, at, written);
        g_ptr_array_insert(names, (int)at, name);
    }
    if (names->len > most)
        g_ptr_array_remove_range(names, 0, names->len - most);
    return names;
}
