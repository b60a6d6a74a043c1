#include "input/input.h"

#include "base/file.h"
#include "input/import/content.h"
#include "input/import/import.h"
#include "input/recording.h"

#include <errno.h>
#include <shiftprof_dump.h>
#include <string.h>

static bool has_dump_magic(const void *start, size_t length)
{
    return length >= strlen(DUMP_MAGIC) && memcmp(start, DUMP_MAGIC, strlen(DUMP_MAGIC)) == 0;
}

bool input_is_dump(const char *path)
{
    char start[sizeof DUMP_MAGIC] = "";
    regular_file_read_start(path, start, sizeof start);
    return has_dump_magic(start, sizeof start);
}

static struct profile *import_file(const char *path, const struct input_options *options,
                                   GError **error)
{
    g_autoptr(GBytes) content = content_read(path, error);
    if (!content)
        return NULL;
    if (!has_dump_magic(g_bytes_get_data(content, NULL), g_bytes_get_size(content)))
        return import_content(content, path, options, error);
    fail(error,
         "%s is a dump that is compressed or piped. Give it as a plain file, in its run directory.",
         path);
    return NULL;
}

struct profile *input_load(const char *path, const struct input_options *options, GError **error)
{
    struct stat status = {0};
    if (strcmp(path, "-") != 0 && stat(path, &status) != 0) {
        fail(error, "%s: %s. Give a run directory, a dump, or a pprof, folded or perf script file.",
             path, g_strerror(errno));
        return NULL;
    }
    if (S_ISDIR(status.st_mode) || input_is_dump(path))
        return recording_load(path, options, error);
    if (!S_ISREG(status.st_mode) || !g_str_has_suffix(path, DUMP_SUFFIX))
        return import_file(path, options, error);

    /* Most likely a dump whose start is damaged, and then its own reader can say so. */
    return import_file(path, options, NULL) ?: recording_load(path, options, error);
}

bool input_has_two_sides(const char *path)
{
    /* A pipe can be read only once. */
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || input_is_dump(path))
        return false;
    g_autoptr(GBytes) content = content_read(path, NULL);
    return content && import_has_two_sides(content);
}
