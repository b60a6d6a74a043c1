#include "aggregate/summary.h"

#include "base/each.h"

enum {
    MOST_ACTIVE = 15,
    MOST_PARKED = 6,
};

static bool is_active(const GPtrArray *entries)
{
    return !entries_are_parked(entries);
}

static double whole_weight(const struct entry *entry)
{
    return entry->amount[SIDE_A].weight +
           (entry->running_part ? entry->running_part->amount[SIDE_A].weight : 0);
}

static int heavier_entry_first(const void *left, const void *right)
{
    return COMPARE(whole_weight(ELEMENT(struct entry, right)),
                   whole_weight(ELEMENT(struct entry, left)));
}

struct summary *summary_create(const struct profile *profile)
{
    struct summary *summary = g_new0(struct summary, 1);
    overview_init(&summary->overview, profile, BASIS_PER_RUN);
    summary->aggregate = aggregate_create(&(struct aggregate){.profiles = {profile}});
    g_ptr_array_sort(summary->aggregate->entries, heavier_entry_first);
    summary->active = hotspots_largest(summary->aggregate, is_active, MOST_ACTIVE);
    summary->parked = hotspots_largest(summary->aggregate, entries_are_parked, MOST_PARKED);
    g_autoptr(GPtrArray) hotspots = entries_group_by_hotspot(summary->aggregate->entries);
    FOR_EACH (GPtrArray, hotspot, hotspots)
        summary->active_total += is_active(hotspot) ? entries_amount(hotspot, SIDE_A).weight : 0;
    summary->allocator = allocator_use_of(summary->aggregate, SIDE_A);

    summary->warnings = overview_warnings(&summary->overview);
    return summary;
}

void summary_destroy(struct summary *summary)
{
    if (!summary)
        return;
    overview_deinit(&summary->overview);
    g_ptr_array_unref(summary->active);
    g_ptr_array_unref(summary->parked);
    aggregate_destroy(summary->aggregate);
    g_ptr_array_unref(summary->warnings);
    g_free(summary);
}
