#include "input/dump/catalogue.h"

#include "base/each.h"
#include "model/warning.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    DEEPEST_SEARCH = 2
};

struct search {
    GPtrArray *runs;
    GPtrArray *warnings;
    GError *first_problem;
    bool must_stop;
    unsigned dumps_seen;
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
        search->must_stop = true;
    }
    warnings_add(search->warnings,
                 fault == DUMP_FAULT_UNBEGUN ? WARNING_INCOMPLETE : WARNING_DAMAGED,
                 "%s It is left out.", problem->message);
    if (search->first_problem)
        g_error_free(problem);
    else
        search->first_problem = problem;
}

static void add_dump(struct search *search, GHashTable *runs_by_id, const char *path)
{
    struct listed_dump dump;
    GError *problem = NULL;
    enum dump_fault fault = dump_file_read_header(path, &dump.header, &problem);
    search->dumps_seen++;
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

/* NOLINTNEXTLINE(misc-no-recursion): to DEEPEST_SEARCH only */
static void search_directory(struct search *search, const char *path, unsigned depth)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    if (!directory) {
        GError *problem = NULL;
        fail(&problem, "cannot read %s: %s. Recordings are private to whoever made them.", path,
             g_strerror(errno));
        note_problem(search, problem, DUMP_FAULT_UNREADABLE);
        return;
    }
    g_autoptr(GHashTable) runs_by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    unsigned seen_before = search->dumps_seen;
    for (const char *name; !search->must_stop && (name = g_dir_read_name(directory));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        if (g_str_has_suffix(name, DUMP_SUFFIX))
            add_dump(search, runs_by_id, child);
        else if (depth < DEEPEST_SEARCH && name[0] != '.')
            g_ptr_array_add(others, g_steal_pointer(&child));
    }
    if (search->dumps_seen > seen_before)
        return;
    FOR_EACH (char, child, others)
        if (!search->must_stop && g_file_test(child, G_FILE_TEST_IS_DIR) &&
            access(child, R_OK | X_OK) == 0)
            search_directory(search, child, depth + 1);
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_dumps(const void *left, const void *right)
{
    const struct listed_dump *a = *(void *const *)left, *b = *(void *const *)right;
    return compare_numbers(a->header.start_ns, b->header.start_ns) ?: strcmp(a->path, b->path);
}

static int compare_runs(const void *left, const void *right)
{
    const struct listed_dump *a = listed_run_first(*(void *const *)left);
    const struct listed_dump *b = listed_run_first(*(void *const *)right);
    return compare_numbers(a->header.start_unix_ns, b->header.start_unix_ns)
               ?: strcmp(a->path, b->path);
}

GPtrArray *catalogue_list(const char *path, GPtrArray *warnings, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(listed_run_destroy);
    struct search search = {.runs = runs, .warnings = warnings};
    bool is_directory = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (is_directory) {
        search_directory(&search, path, 0);
    } else {
        g_autoptr(GHashTable) runs_by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
        add_dump(&search, runs_by_id, path);
    }

    g_autoptr(GError) problem = search.first_problem;
    if (problem && (search.must_stop || !runs->len)) {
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
