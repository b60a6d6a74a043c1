#include "compare/search.h"

#include "base/each.h"

#include <math.h>

static double syncs_elsewhere(const struct search *search, const struct hotspot *hotspot)
{
    enum side side = hotspot->change < 0 ? SIDE_B : SIDE_A;
    double calls = 0;
    FOR_EACH (struct entry, entry, search->entries)
        if (entry->call == hotspot->main->call)
            calls += fmax(entry->amount[side].calls, 0);
    return calls - fmax(hotspot->amount[side].calls, 0);
}

static struct finding *finding_create(const struct search *search, GPtrArray *entries,
                                      const char *function, struct test_result result)
{
    struct finding *finding = g_new0(struct finding, 1);
    hotspot_init(&finding->hotspot, search->aggregate, entries, function);
    if (finding->hotspot.state == STATE_FSYNC)
        finding->syncs_elsewhere = syncs_elsewhere(search, &finding->hotspot);
    finding->low = finding->hotspot.change - result.margin;
    finding->high = finding->hotspot.change + result.margin;
    return finding;
}

struct finding *search_claim(struct search *search, GPtrArray *entries, const char *function,
                             struct test_result result)
{
    struct findings *findings = search->findings;
    struct finding *finding = finding_create(search, entries, function, result);
    g_ptr_array_add(result.change < 0 ? findings->shrank : findings->grew, finding);
    FOR_EACH (struct entry, entry, entries)
        g_hash_table_insert(findings->by_entry, entry, finding);
    return finding;
}

void search_set_aside(struct search *search, GPtrArray *entries, struct test_result result)
{
    const struct entry *first = entries->pdata[0];
    FOR_EACH (struct entry, entry, entries)
        g_hash_table_add(search->findings->set_aside, entry);
    g_ptr_array_add(search->findings->slack,
                    finding_create(search, entries, first->function, result));
}

GPtrArray *search_unclaimed(const struct search *search, const GPtrArray *entries)
{
    GPtrArray *unclaimed = g_ptr_array_new();
    FOR_EACH (struct entry, entry, entries)
        if (!g_hash_table_contains(search->findings->by_entry, entry))
            g_ptr_array_add(unclaimed, entry);
    return unclaimed;
}
