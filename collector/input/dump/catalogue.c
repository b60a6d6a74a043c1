#include "input/dump/catalogue.h"

#include "base/each.h"
#include "base/file.h"
#include "model/warning.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum {
    DEEPEST_SEARCH = 2
};

struct search {
    uint64_t run_id;
    GPtrArray *runs;
    GPtrArray *warnings;
    GError *first_problem;
    bool found_newer; /* a dump of a later format, which fails the whole search */
};

static void listed_dump_destroy(void *data)
{
    g_free(((struct listed_dump *)data)->path);
    g_free(data);
}

static void listed_run_destroy(void *data)
{
    struct listed_run *run = data;
    g_ptr_array_unref(run->dumps);
    g_free(run->directory);
    g_free(run);
}

static void note_problem(struct search *search, GError *problem, enum dump_fault fault)
{
    if (fault == DUMP_FAULT_NEWER) {
        g_clear_error(&search->first_problem);
        search->found_newer = true;
    }
    warnings_add(search->warnings,
                 fault == DUMP_FAULT_NO_HEADER ? WARNING_INCOMPLETE : WARNING_DAMAGED,
                 "%s It is left out.", problem->message);
    if (!search->first_problem)
        search->first_problem = g_error_copy(problem);
}

static void add_dump(struct search *search, GHashTable *runs_by_id, const char *path)
{
    struct listed_dump dump;
    g_autoptr(GError) problem = NULL;
    enum dump_fault fault = dump_file_read_header(path, &dump.header, &problem);
    if (fault != DUMP_FAULT_NONE) {
        note_problem(search, problem, fault);
        return;
    }
    struct listed_run *run = g_hash_table_lookup(runs_by_id, &dump.header.run_id);
    if (!run) {
        run = g_new0(struct listed_run, 1);
        run->id = dump.header.run_id;
        run->directory = g_path_get_dirname(path);
        run->dumps = g_ptr_array_new_with_free_func(listed_dump_destroy);
        g_hash_table_insert(runs_by_id, &run->id, run);
        g_ptr_array_add(search->runs, run);
    }
    dump.path = g_strdup(path);
    g_ptr_array_add(run->dumps, g_memdup2(&dump, sizeof dump));
}

GPtrArray *catalogue_dump_paths(const char *directory, uint64_t run_id)
{
    g_autofree char *glob = g_strdup_printf("%016" PRIx64 "*" DUMP_SUFFIX, run_id);
    return directory_list(directory, run_id == ALL_RUNS ? "*" DUMP_SUFFIX : glob);
}

/* NOLINTNEXTLINE(misc-no-recursion): to DEEPEST_SEARCH only */
static void search_directory(struct search *search, const char *path, unsigned depth)
{
    g_autoptr(GHashTable) runs_by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GPtrArray) dumps = catalogue_dump_paths(path, search->run_id);
    FOR_EACH (char, dump, dumps)
        add_dump(search, runs_by_id, dump);
    if (dumps->len || depth == DEEPEST_SEARCH)
        return;
    g_autoptr(GPtrArray) children = directory_list(path, "*");
    FOR_EACH (char, child, children)
        if (strrchr(child, '/')[1] != '.')
            search_directory(search, child, depth + 1);
}

static int compare_dumps(const void *left, const void *right)
{
    const struct listed_dump *a = *(void *const *)left, *b = *(void *const *)right;
    return COMPARE(a->header.start_ns, b->header.start_ns) ?: strcmp(a->path, b->path);
}

static int compare_runs(const void *left, const void *right)
{
    const struct listed_dump *a = listed_run_first(*(void *const *)left);
    const struct listed_dump *b = listed_run_first(*(void *const *)right);
    return COMPARE(a->header.start_unix_ns, b->header.start_unix_ns) ?: strcmp(a->path, b->path);
}

GPtrArray *catalogue_list(const char *path, uint64_t run_id, GPtrArray *warnings, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(listed_run_destroy);
    struct search search = {.run_id = run_id, .runs = runs, .warnings = warnings};
    bool is_directory = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (is_directory && access(path, R_OK | X_OK) != 0) {
        fail(error, "cannot read %s: %s. Recordings are private to whoever made them.", path,
             g_strerror(errno));
        return NULL;
    }
    if (is_directory) {
        search_directory(&search, path, 0);
    } else {
        g_autoptr(GHashTable) runs_by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
        add_dump(&search, runs_by_id, path);
    }

    g_autoptr(GError) problem = search.first_problem;
    if (problem && (search.found_newer || !runs->len)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    if (!runs->len) {
        fail(error,
             "%s holds no recording (no *" DUMP_SUFFIX " file). Static and setuid programs ignore "
             "LD_PRELOAD; to be told why, run: shiftprof record -o DIR -- COMMAND",
             path);
        return NULL;
    }
    FOR_EACH (struct listed_run, run, runs) {
        run->is_partial = !is_directory;
        g_ptr_array_sort(run->dumps, compare_dumps);
    }
    g_ptr_array_sort(runs, compare_runs);
    return g_steal_pointer(&runs);
}
