#include "model/labels.h"

#include "base/name.h"

#include <string.h>

static int compare_keys(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    return strcmp(a, b);
}

static void add_all(GTree *values, const char *labels)
{
    g_auto(GStrv) pairs = g_strsplit(labels ? labels : "", ",", -1);
    for (char **pair = pairs; *pair; pair++) {
        const char *equals = strchr(*pair, '=');
        if (equals && equals != *pair)
            g_tree_replace(values, g_strndup(*pair, equals - *pair), g_strdup(equals + 1));
    }
}

static gboolean append_pair(void *key, void *value, void *data)
{
    GString *text = data;
    g_string_append_printf(text, "%s%s=%s", text->len ? "," : "", (char *)key, (char *)value);
    return FALSE;
}

const char *labels_merge(const char *first, const char *second)
{
    g_autoptr(GTree) values = g_tree_new_full(compare_keys, NULL, g_free, g_free);
    add_all(values, first);
    add_all(values, second);
    g_autoptr(GString) text = g_string_new(NULL);
    g_tree_foreach(values, append_pair, text);
    return text->len ? name_intern(text->str) : NULL;
}

const char *labels_value(const char *labels, const char *key)
{
    size_t key_length = strlen(key);
    while (labels) {
        const char *end = strchrnul(labels, ',');
        if (strncmp(labels, key, key_length) == 0 && labels[key_length] == '=') {
            const char *value = labels + key_length + 1;
            return name_intern_length(value, value < end ? end - value : 0);
        }
        labels = *end ? end + 1 : NULL;
    }
    return NULL;
}
