#include "base/json_file.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    JSON_FILE_MAX_MIB = 16
};

bool json_file_write(const char *path, const json_t *root, GError **error)
{
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    int file = g_mkstemp(draft);
    if (file < 0)
        return fail(error, "cannot write %s: %s.", path, g_strerror(errno));
    g_autofree char *text = json_dumps(root, JSON_INDENT(1));
    bool written = text && dprintf(file, "%s\n", text) > 0;
    if (close(file) == 0 && written && rename(draft, path) == 0)
        return true;
    fail(error, "cannot write %s: %s.", path, g_strerror(errno));
    unlink(draft);
    return false;
}

static bool check_size(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(error, "cannot read %s: %s.", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size > (off_t)JSON_FILE_MAX_MIB << 20)
        return fail(error, "%s is not shiftprof's: expected a plain file of at most %d MiB.", path,
                    JSON_FILE_MAX_MIB);
    return true;
}

json_t *json_file_read(const char *path, int newest_version, GError **error)
{
    if (!check_size(path, error))
        return NULL;
    json_error_t problem;
    json_auto_t *root = json_load_file(path, 0, &problem);
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    if (!root)
        fail(error, "cannot read %s: %s.", path, problem.text);
    else if (version < 1)
        fail(error, "%s is not shiftprof's: it has no version.", path);
    else if (version > newest_version)
        fail(error, "%s is in format %lld, and this shiftprof reads up to %d. Upgrade shiftprof.",
             path, (long long)version, newest_version);
    else
        return json_incref(root);
    return NULL;
}
