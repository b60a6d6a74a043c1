#include "base/json_file.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>

enum {
    JSON_FILE_MAX_MIB = 64,
    JSON_FILE_MAX_VALUES = 1500000, /* each takes up to 200 bytes once it is parsed */
};

bool json_file_write(const char *path, const json_t *root, GError **error)
{
    g_autofree char *json = json_dumps(root, JSON_INDENT(1)), *text = g_strconcat(json, "\n", NULL);
    return text ? file_replace(path, text, strlen(text), S_IRUSR | S_IWUSR, error)
                : fail(error, "cannot write %s: its content is not valid JSON.", path);
}

static size_t count_values(const char *text)
{
    size_t count = 0;
    for (; text && (text = strpbrk(text, ",[{")); text++)
        count++;
    return count;
}

json_t *json_file_read(const char *path, int newest_version, GError **error)
{
    size_t size = 0;
    g_autofree char *text =
        regular_file_read(path, JSON_FILE_MAX_MIB << 20, &size, &(struct stat){0});
    int cause = errno;
    if (count_values(text) > JSON_FILE_MAX_VALUES) {
        fail(error, "%s is not shiftprof's: it has over %d values.", path, JSON_FILE_MAX_VALUES);
        return NULL;
    }
    json_error_t problem;
    json_auto_t *root = json_loadb(text, size, 0, &problem);
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    if (!text && (cause == EINVAL || cause == EFBIG))
        fail(error, "%s is not shiftprof's: expected a plain file of at most %d MiB.", path,
             JSON_FILE_MAX_MIB);
    else if (!root)
        fail(error, "cannot read %s: %s.", path, text ? problem.text : g_strerror(cause));
    else if (version < 1)
        fail(error, "%s is not shiftprof's: it has no version.", path);
    else if (version > newest_version)
        fail(error, "%s is in format %lld, and this shiftprof reads up to %d. Upgrade shiftprof.",
             path, (long long)version, newest_version);
    else
        return json_incref(root);
    return NULL;
}
