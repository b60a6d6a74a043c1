#include "push/series_name.h"

#include "base/name.h"

#include <stdbool.h>
#include <string.h>

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* A series may have 30, and the server adds up to ten of its own. */
enum {
    MOST_LABELS = 20
};

const char *series_name_word(const char *text)
{
    g_autofree char *word = g_strcanon(g_strdup(text), WORD_CHARACTERS, '_');
    /* The server keeps keys that begin with two underscores, and service_name, for itself. */
    bool needs_prefix = !*word || g_ascii_isdigit(*word) || g_str_has_prefix(word, "__") ||
                        strcmp(word, "service_name") == 0;
    return name_printf("%s%s", needs_prefix ? "x_" : "", word);
}

const char *series_name(const char *service, const char *labels, GPtrArray *warnings)
{
    g_autofree char *plain_service = g_strcanon(g_strdup(service), WORD_CHARACTERS ".-", '_');
    g_autoptr(GString) list = g_string_new(NULL);
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autofree char *pairs = g_strdup(labels);
    for (char *rest = pairs, *value; (value = strsep(&rest, ","));) {
        const char *key = series_name_word(strsep(&value, "="));
        if (!value || !*value)
            continue;
        if (keys->len == MOST_LABELS || g_ptr_array_find(keys, key, NULL)) {
            warnings_add(warnings, WARNING_LABELS,
                         "The label %s is left out: a series takes %d, with different keys.", key,
                         MOST_LABELS);
            continue;
        }
        g_ptr_array_add(keys, (void *)key);
        g_string_append_printf(list, "%s%s=%s", list->len ? "," : "", key,
                               g_strdelimit(value, "{}=", '_'));
    }
    return name_printf("%s{%s}", plain_service, list->str);
}
