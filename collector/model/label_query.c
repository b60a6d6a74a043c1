#include "model/label_query.h"

#include "base/name.h"
#include "model/labels.h"

#include <string.h>

void label_query_init(struct label_query *query)
{
    query->values = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    query->text = g_string_new(NULL);
}

void label_query_deinit(struct label_query *query)
{
    g_hash_table_unref(query->values);
    g_string_free(query->text, true);
}

static bool add_condition(struct label_query *query, const char *condition)
{
    const char *equals = strchr(condition, '=');
    if (!equals || equals == condition)
        return false;
    const char *key = name_intern_length(condition, equals - condition);
    GHashTable *values = g_hash_table_lookup(query->values, key);
    if (!values) {
        values = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(query->values, (void *)key, values);
    }
    g_hash_table_add(values, (void *)name_intern(equals + 1));
    g_string_append_printf(query->text, "%s%s", query->text->len ? "," : "", condition);
    return true;
}

bool label_query_add(struct label_query *query, const char *conditions, GError **error)
{
    g_auto(GStrv) list = g_strsplit(conditions, ",", -1);
    bool valid = list[0];
    for (char **condition = list; valid && *condition; condition++)
        valid = add_condition(query, *condition);
    return valid ||
           fail(error, "'%s' is not a label. Write KEY=VALUE, such as version=2.", conditions);
}

enum label_match label_query_match(const struct label_query *query, const char *labels)
{
    enum label_match match = LABELS_MATCH;
    if (!query)
        return match;
    GHashTableIter conditions;
    g_hash_table_iter_init(&conditions, query->values);
    for (void *key, *values; g_hash_table_iter_next(&conditions, &key, &values);) {
        const char *value = labels_value(labels, key);
        if (!value)
            match = LABELS_SILENT;
        else if (!g_hash_table_contains(values, value))
            return LABELS_DIFFER;
    }
    return match;
}
