#include "base/tally.h"

#include "base/each.h"
#include "base/map.h"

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
    tally->entries = tally->entries ?: map_create();
    struct tally_entry *entry = MAP_AT(struct tally_entry, tally->entries, name);
    entry->name = name;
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
    if (tally->entries)
        FOR_EACH_VALUE (struct tally_entry, entry, tally->entries)
            g_array_append_vals(largest, entry, 1);
    g_array_sort(largest, compare_entries);
    return g_array_set_size(largest, MIN(largest->len, limit));
}

const char *tally_top(const struct tally *tally)
{
    g_autoptr(GArray) largest = tally_largest(tally, 1);
    return largest->len ? g_array_index(largest, struct tally_entry, 0).name : NULL;
}

double tally_share(const struct tally *tally, const char *name)
{
    const struct tally_entry *entry =
        tally->entries ? g_hash_table_lookup(tally->entries, name) : NULL;
    return entry ? entry->seconds / tally->total : 0;
}

double tally_overlap(const struct tally *a, const struct tally *b)
{
    double overlap = 0;
    if (a->entries)
        FOR_EACH_VALUE (struct tally_entry, entry, a->entries)
            overlap += fmin(entry->seconds / a->total, tally_share(b, entry->name));
    return overlap;
}
