#include "cli/destination.h"

#include "base/each.h"
#include "base/file.h"
#include "input/dump/catalogue.h"
#include "input/input.h"
#include "input/saved_experiment.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool holds_dumps(const char *directory)
{
    g_autoptr(GPtrArray) dumps = catalogue_dump_paths(directory, ALL_RUNS);
    return dumps->len > 0;
}

static bool is_named_like_output(const char *path)
{
    static const char *const suffixes[] = {".folded", ".gz", ".html", ".md", ".pprof", ".txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(path, suffixes[i]))
            return true;
    return false;
}

/* Beside its dumps, and one level below, a recording keeps notes, binaries and symbols. An
 * experiment keeps its outcomes above them. */
static bool belongs_to_recording(const char *existing)
{
    g_autofree char *path = realpath(existing, NULL);
    if (!path)
        return false;
    if (g_str_has_suffix(path, DUMP_SUFFIX) || input_is_dump(path))
        return true;
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *grandparent = g_path_get_dirname(parent);
    return !is_named_like_output(path) &&
           (holds_dumps(parent) || holds_dumps(grandparent) || saved_experiment_exists(parent));
}

static bool is_an_operand(const struct arguments *arguments, const struct stat *file)
{
    FOR_EACH (const char, operand, arguments->operands) {
        struct stat other;
        if (stat(operand, &other) == 0 && other.st_dev == file->st_dev &&
            other.st_ino == file->st_ino)
            return true;
    }
    return false;
}

static bool check_path(const struct arguments *arguments, const char *path, GError **error)
{
    struct stat file;
    bool exists = stat(path, &file) == 0 && S_ISREG(file.st_mode);
    if (exists && belongs_to_recording(path))
        return fail(error, "%s is part of a recording, and is left alone. Name another file.",
                    path);
    if (exists && is_an_operand(arguments, &file))
        return fail(error, "%s is an input, and is left alone. Name another file.", path);
    if (g_str_has_suffix(path, DUMP_SUFFIX))
        return fail(error, "%s would be taken for a dump. Give it another ending.", path);
    return true;
}

static bool fail_to_write(const char *path, GError **error)
{
    return fail(error, "cannot write %s: %s.", path, g_strerror(errno));
}

static bool is_standard_output(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

bool destination_check(const struct arguments *arguments, const char *path, GError **error)
{
    if (is_standard_output(path))
        return true;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(error, "%s is a directory. Name a file to write.", path);
    if (!check_path(arguments, path, error))
        return false;
    g_autofree char *directory = g_path_get_dirname(path);
    return access(path, W_OK) == 0 || (errno == ENOENT && *path && access(directory, W_OK) == 0) ||
           fail_to_write(path, error);
}

bool destination_open(struct destination *destination, const struct arguments *arguments,
                      const char *path, GError **error)
{
    *destination = (struct destination){.out = stdout};
    if (is_standard_output(path))
        return true;
    if (!destination_check(arguments, path, error))
        return false;
    destination->path = path;
    destination->out = open_memstream(&destination->bytes, &destination->size);
    return destination->out || fail_to_write(path, error);
}

static bool write_in_place(const struct destination *destination)
{
    FILE *file = fopen(destination->path, "wbe");
    if (!file)
        return false;
    bool written = fwrite(destination->bytes, 1, destination->size, file) == destination->size;
    return fclose(file) == 0 && written;
}

bool destination_close(struct destination *destination, GError **error)
{
    const char *path = destination->path;
    if (!path)
        return true; /* main() checks it */
    bool is_gathered = fclose(destination->out) == 0;
    g_autofree char *bytes = destination->bytes, *target = realpath(path, NULL);
    g_autofree char *directory = g_path_get_dirname(target ?: path);
    struct stat file = {.st_mode = S_IFREG | DEFFILEMODE};
    stat(path, &file);
    if (is_gathered && S_ISREG(file.st_mode) && access(directory, W_OK) == 0)
        return file_replace(target ?: path, bytes, destination->size,
                            (int)(file.st_mode & ACCESSPERMS), error);
    /* A device, a pipe, or a file in a directory that takes no new ones. */
    return (is_gathered && write_in_place(destination)) || fail_to_write(path, error);
}
