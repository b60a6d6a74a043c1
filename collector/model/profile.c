#include "model/profile.h"

#include "base/name.h"

#include <string.h>

static void destroy_run(void *run)
{
    run_destroy(run);
}

struct profile *profile_create(const char *source)
{
    struct profile profile = {
        .source = name_intern(source),
        .format = name_intern("shiftprof"),
        .unit = name_intern("seconds"),
        .runs = g_ptr_array_new_with_free_func(destroy_run),
        .warnings = warnings_create(),
    };
    return g_memdup2(&profile, sizeof profile);
}

void profile_destroy(struct profile *profile)
{
    if (!profile)
        return;
    g_ptr_array_unref(profile->runs);
    g_ptr_array_unref(profile->warnings);
    g_free(profile);
}

bool profile_is_recording(const struct profile *profile)
{
    return strcmp(profile->format, "shiftprof") == 0;
}

bool profile_is_in_seconds(const struct profile *profile)
{
    return strcmp(profile->unit, "seconds") == 0;
}
