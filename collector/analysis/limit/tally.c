#include "analysis/limit/tally.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

void tally_deinit(struct tally *tally)
{
    g_clear_pointer(&tally->entries, g_hash_table_unref);
    tally->total = 0;
}

void tally_add(struct tally *tally, const char *name, double seconds)
{
    if (!name || !(seconds > 0))
        return;
    if (!tally->entries)
        tally->entries = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct tally_entry *entry = g_hash_table_lookup(tally->entries, name);
    if (!entry) {
        entry = g_new0(struct tally_entry, 1);
        entry->name = name;
        g_hash_table_insert(tally->entries, (void *)name, entry);
    }
    entry->seconds += seconds;
    tally->total += seconds;
}

static int compare_entries(const void *left, const void *right)
{
    const struct tally_entry *a = left, *b = right;
    if (a->seconds != b->seconds)
        return a->seconds > b->seconds ? -1 : 1;
    return strcmp(a->name, b->name);
}

GArray *tally_largest(const struct tally *tally, unsigned limit)
{
    GArray *largest = g_array_new(false, false, sizeof(struct tally_entry));
    if (!tally->entries)
        return largest;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, tally->entries);
    for (void *entry; g_hash_table_iter_next(&entries, NULL, &entry);)
        g_array_append_vals(largest, entry, 1);
    g_array_sort(largest, compare_entries);
    return g_array_set_size(largest, MIN(largest->len, limit));
}

const char *tally_top(const struct tally *tally)
{
    g_autoptr(GArray) largest = tally_largest(tally, 1);
    return largest->len ? g_array_index(largest, struct tally_entry, 0).name : NULL;
}

double tally_overlap(const struct tally *a, const struct tally *b)
{
    if (!a->entries || !b->entries)
        return 0;
    double overlap = 0;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, a->entries);
    for (void *value; g_hash_table_iter_next(&entries, NULL, &value);) {
        const struct tally_entry *mine = value;
        const struct tally_entry *theirs = g_hash_table_lookup(b->entries, mine->name);
        if (theirs)
            overlap += fmin(mine->seconds / a->total, theirs->seconds / b->total);
    }
    return overlap;
}
