#include "model/profile.h"

#include "base/each.h"
#include "base/name.h"

#include <math.h>
#include <string.h>

struct profile *profile_create(const char *source)
{
    struct profile profile = {
        .source = name_intern(source),
        .format = name_intern("shiftprof"),
        .unit = name_intern("seconds"),
        .runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_destroy),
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

bool profile_gives_states(const struct profile *profile)
{
    return strcmp(profile->format, "folded") != 0;
}

bool profile_is_in_seconds(const struct profile *profile)
{
    return strcmp(profile->unit, "seconds") == 0;
}

const char *profile_frame_kind(const struct profile *profile)
{
    return profile->grouped_by ?: "function";
}

bool profile_has_column(const struct profile *profile, enum value column)
{
    FOR_EACH (struct run, run, profile->runs)
        if (value_is_memory(column) && !run->has_bytes_by_site)
            return false;
    return true;
}

#define X(id, field, name, unit, ...) {name, unit},
static const struct {
    const char *name, *unit;
} columns[] = {VALUES(X)};
#undef X

void profile_set_column(struct profile *profile, enum value column)
{
    profile->column = column;
    profile->unit = name_intern(columns[column].unit);
}

bool profile_choose_column(struct profile *profile, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (enum value value = 0; value < VALUE_COUNT; value++) {
        if (!columns[value].name || !profile_has_column(profile, value))
            continue;
        if (strcmp(columns[value].name, name) == 0) {
            profile_set_column(profile, value);
            return true;
        }
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", columns[value].name);
    }
    return fail(error, "%s has no column '%s'. It has: %s.%s", profile->source, name, names->str,
                profile_has_column(profile, VALUE_BYTES)
                    ? ""
                    : " Allocations by call path need this agent, with the allocator wrapped.");
}

double profile_weight(const struct profile *profile, const struct site *site)
{
    return isnan(site->values[profile->column]) ? 0 : site->values[profile->column];
}

const struct run *profile_newest_run(const struct profile *profile)
{
    return profile->runs->pdata[profile->runs->len - 1];
}
