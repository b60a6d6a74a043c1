#include "symbols/answers.h"

#include <string.h>

static guint query_hash(const void *key)
{
    const struct query *query = key;
    return g_direct_hash(query->subject) ^
           (guint)(query->address * QUESTION_COUNT + query->question);
}

static gboolean query_equal(const void *left, const void *right)
{
    const struct query *a = left, *b = right;
    return a->subject == b->subject && a->question == b->question && a->address == b->address;
}

GHashTable *answers_create(void)
{
    return g_hash_table_new_full(query_hash, query_equal, g_free, NULL);
}

const struct answer *answers_find(GHashTable *answers, const struct query *query)
{
    return g_hash_table_lookup(answers, query);
}

const struct answer *answers_add(GHashTable *answers, const struct query *query,
                                 const GArray *items)
{
    const struct answer *earlier = answers_find(answers, query);
    if (earlier)
        return earlier;
    size_t size = items->len * sizeof(struct answer_item);
    struct answer *answer = g_malloc(sizeof *answer + size);
    answer->query = *query;
    answer->count = items->len;
    if (size)
        memcpy(answer->items, items->data, size);
    g_hash_table_add(answers, answer);
    return answer;
}

GArray *answer_items_create(void)
{
    return g_array_new(false, false, sizeof(struct answer_item));
}

void answer_items_add_name(GArray *items, const char *name)
{
    struct answer_item item = {.name = name};
    if (name)
        g_array_append_val(items, item);
}
