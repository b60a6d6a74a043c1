#include "launch/settings.h"

#include "base/each.h"
#include "model/labels.h"

#include <shiftprof_settings.h>

#define LABELS_VARIABLE SETTING_PREFIX "LABELS"

bool settings_check(char **environment, GError **error)
{
    struct settings settings = settings_defaults();
    for (char **entry = environment; *entry; entry++) {
        const char *fix = settings_take(&settings, *entry);
        if (fix)
            return fail(error, "bad setting %s: %s.", *entry, fix);
    }
    return true;
}

char **settings_environment(const GPtrArray *labels, GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    if (!settings_check(environment, error))
        return NULL;
    FOR_EACH (const char, label, labels) {
        if (!g_regex_match_simple("^[^=,]+=[^,]*$", label, G_REGEX_RAW, 0)) {
            fail(error, "--label needs one KEY=VALUE with no comma, not '%s'.", label);
            return NULL;
        }
        const char *merged = labels_merge(g_environ_getenv(environment, LABELS_VARIABLE), label);
        environment = g_environ_setenv(environment, LABELS_VARIABLE, merged, TRUE);
    }
    return settings_check(environment, error) ? g_steal_pointer(&environment) : NULL;
}

unsigned settings_watch_hz(char **environment)
{
    struct settings settings = settings_defaults();
    for (char **entry = environment; *entry; entry++)
        settings_take(&settings, *entry);
    return settings.wrapped_states ? settings.watch_hz : 0;
}
