#include "experiment/workspace.h"

#include "input/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

char *workspace_warmup_directory(const char *directory)
{
    return g_build_filename(directory, "warm-up", NULL);
}

static bool is_empty(const char *directory)
{
    g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
    return entries && !g_dir_read_name(entries);
}

static bool take(const char *directory, int descriptor, GError **error)
{
    g_autofree char *warmup = workspace_warmup_directory(directory);
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(error, "another experiment is running in %s. Name a new directory with -o.",
                    directory);
    if (saved_experiment_exists(directory))
        return fail(error,
                    "%s already holds an experiment. Name a new directory with -o, or see its "
                    "report: shiftprof diff %s",
                    directory, directory);
    if (!is_empty(directory) && !g_file_test(warmup, G_FILE_TEST_IS_DIR))
        return fail(error, "%s is not empty. Name a new directory with -o.", directory);
    if (g_mkdir_with_parents(warmup, S_IRWXU) != 0)
        return fail(error, "cannot write in %s: %s. Name another directory with -o.", directory,
                    g_strerror(errno));
    return true;
}

int workspace_claim(const char *directory, GError **error)
{
    int descriptor = g_mkdir_with_parents(directory, S_IRWXU) == 0
                         ? open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                         : -1;
    if (descriptor < 0) {
        fail(error, "cannot create %s: %s. Name another directory with -o.", directory,
             g_strerror(errno));
        return -1;
    }
    if (take(directory, descriptor, error))
        return descriptor;
    close(descriptor);
    return -1;
}

/* A file that cannot be moved does no harm: only runs that the experiment lists are compared. */
static void move_run(const char *run, const char *from, const char *to)
{
    g_autoptr(GDir) entries = g_dir_open(from, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (!g_str_has_prefix(name, run))
            continue;
        g_autofree char *old_path = g_build_filename(from, name, NULL);
        g_autofree char *new_path = g_build_filename(to, name, NULL);
        if (g_mkdir_with_parents(to, S_IRWXU) != 0 || rename(old_path, new_path) != 0)
            return;
    }
}

void workspace_set_aside(const char *directory, const struct saved_pair *pair)
{
    g_autofree char *unfinished = g_build_filename(directory, "unfinished", NULL);
    for (enum pair_role role = 0; role < ROLE_COUNT; role++) {
        g_autofree char *from = role_directory(directory, role);
        g_autofree char *to = role_directory(unfinished, role);
        if (pair->launches[role].run)
            move_run(pair->launches[role].run, from, to);
    }
}

bool workspace_seal(const struct saved_experiment *saved, GError **error)
{
    g_autoptr(GPtrArray) left_to_the_report = warnings_create();
    for (enum pair_role role = 0; saved->pairs->len && role < ROLE_COUNT; role++) {
        g_autofree char *directory = role_directory(saved->directory, role);
        if (saved_launch_at(saved, 0, role)->run &&
            !recording_seal(directory, left_to_the_report, error))
            return false;
    }
    return true;
}
