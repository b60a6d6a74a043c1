#include "input/recording.h"

bool recording_recognise(G_GNUC_UNUSED const void *start, G_GNUC_UNUSED size_t length)
{
    return false;
}

struct profile *recording_load(const char *path, G_GNUC_UNUSED const struct input_options *options,
                               GError **error)
{
    fail(error, "%s: this build cannot read recordings yet.", path);
    return NULL;
}

bool recording_seal(const char *directory, G_GNUC_UNUSED GPtrArray *warnings, GError **error)
{
    return fail(error, "%s: this build cannot read recordings yet.", directory);
}
