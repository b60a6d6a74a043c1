#include "input/input.h"

#include "input/recording.h"

struct profile *input_load(const char *path, const struct input_options *options, GError **error)
{
    return recording_load(path, options, error);
}
