#include "experiment/workspace.h"

#include "base/each.h"
#include "base/file.h"
#include "input/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>

char *workspace_warmup_directory(const char *directory)
{
    return g_build_filename(directory, "warm-up", NULL);
}

bool workspace_lock(const char *directory, int *lock, GError **error)
{
    if (g_mkdir_with_parents(directory, S_IRWXU) != 0 ||
        (*lock = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return fail(error, "cannot create %s: %s. Name another directory with -o.", directory,
                    g_strerror(errno));
    g_autofree char *warmup = workspace_warmup_directory(directory);
    if (flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(error, "another experiment is running in %s. Name a new directory with -o.",
                    directory);
    if (saved_experiment_exists(directory))
        return fail(error,
                    "%s already holds an experiment. Name a new directory with -o, or see its "
                    "report: shiftprof diff %s",
                    directory, directory);
    g_autoptr(GPtrArray) entries = directory_list(directory, "*");
    if (entries->len && !g_file_test(warmup, G_FILE_TEST_IS_DIR))
        return fail(error, "%s is not empty. Name a new directory with -o.", directory);
    if (g_mkdir_with_parents(warmup, S_IRWXU) != 0)
        return fail(error, "cannot write in %s: %s. Name another directory with -o.", directory,
                    g_strerror(errno));
    return true;
}

/* A file that cannot be moved does no harm: only runs that the experiment lists are compared. */
static void move_run(const char *run, const char *from, const char *to)
{
    g_autofree char *glob = g_strconcat(run, "*", NULL);
    g_autoptr(GPtrArray) files = directory_list(from, glob);
    FOR_EACH (char, old_path, files) {
        g_autofree char *new_path = g_build_filename(to, strrchr(old_path, '/'), NULL);
        if (g_mkdir_with_parents(to, S_IRWXU) != 0 || rename(old_path, new_path) != 0)
            return;
    }
}

void workspace_set_aside(const char *directory, const GArray *pair)
{
    g_autofree char *unfinished = g_build_filename(directory, "unfinished", NULL);
    FOR_EACH_ITEM (struct saved_launch, launch, pair) {
        g_autofree char *from = variant_directory(directory, launch->variant);
        g_autofree char *to = variant_directory(unfinished, launch->variant);
        if (launch->run)
            move_run(launch->run, from, to);
    }
}

bool workspace_seal(const struct saved_experiment *saved, GError **error)
{
    if (!saved->pairs->len)
        return true;
    g_autoptr(GPtrArray) warnings = warnings_create(); /* the report gives them again */
    FOR_EACH_ITEM (struct saved_launch, launch, (GArray *)saved->pairs->pdata[0]) {
        g_autofree char *directory = variant_directory(saved->directory, launch->variant);
        if (launch->run && !recording_seal(directory, ALL_RUNS, warnings, error))
            return false;
    }
    return true;
}
