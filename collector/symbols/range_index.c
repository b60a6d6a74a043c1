#include "symbols/range_index.h"

struct entry {
    struct range range;
    uint64_t reach; /* the greatest end of this entry and those before it */
};

struct range_index {
    GArray *entries;
    range_preference *prefer;
    bool sorted;
};

struct range_index *range_index_create(range_preference *prefer)
{
    struct range_index *index = g_new0(struct range_index, 1);
    index->entries = g_array_new(false, false, sizeof(struct entry));
    index->prefer = prefer;
    return index;
}

void range_index_destroy(struct range_index *index)
{
    if (index)
        g_array_unref(index->entries);
    g_free(index);
}

void range_index_add(struct range_index *index, uint64_t start, uint64_t end, void *value)
{
    if (start >= end)
        return;
    struct entry entry = {.range = {start, end, value}};
    g_array_append_val(index->entries, entry);
    index->sorted = false;
}

static int by_start(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return (a->range.start > b->range.start) - (a->range.start < b->range.start);
}

static void sort_entries(struct range_index *index)
{
    g_array_sort(index->entries, by_start);
    uint64_t reach = 0;
    for (unsigned i = 0; i < index->entries->len; i++) {
        struct entry *entry = &g_array_index(index->entries, struct entry, i);
        reach = MAX(reach, entry->range.end);
        entry->reach = reach;
    }
    index->sorted = true;
}

const struct range *range_index_find(struct range_index *index, uint64_t address)
{
    if (!index->sorted)
        sort_entries(index);
    const struct entry *entries = (const struct entry *)index->entries->data;
    size_t low = 0, high = index->entries->len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (entries[middle].range.start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct range *best = NULL;
    for (; low > 0 && entries[low - 1].reach > address; low--) {
        const struct range *range = &entries[low - 1].range;
        if (range->end <= address)
            continue;
        if (!index->prefer)
            return range;
        if (!best || index->prefer(range, best))
            best = range;
    }
    return best;
}

GPtrArray *range_index_values(const struct range_index *index, const struct range *found)
{
    GPtrArray *values = g_ptr_array_new();
    const struct entry *first = (const void *)index->entries->data, *at = (const void *)found;
    while (at > first && at[-1].range.start == found->start)
        at--;
    for (; at < first + index->entries->len && at->range.start == found->start; at++)
        if (at->range.end == found->end)
            g_ptr_array_add(values, at->range.value);
    return values;
}
