#include "analysis/search.h"

#include "base/each.h"

#include <math.h>

static double syncs_elsewhere(const struct search *search, const struct spot *spot)
{
    enum side side = spot->change < 0 ? SIDE_B : SIDE_A;
    double calls = 0;
    FOR_EACH (struct entry, entry, search->entries)
        if (entry->place.call == spot->place.call)
            calls += fmax(entry->amount[side].calls, 0);
    return calls - fmax(spot->amount[side].calls, 0);
}

static struct finding *finding_create(const struct search *search, GPtrArray *entries,
                                      const char *function, struct judgement judgement)
{
    struct finding *finding = g_new0(struct finding, 1);
    spot_init(&finding->spot, search->account, entries, function);
    if (finding->spot.place.state == STATE_FSYNC)
        finding->syncs_elsewhere = syncs_elsewhere(search, &finding->spot);
    finding->low = finding->spot.change - judgement.margin;
    finding->high = finding->spot.change + judgement.margin;
    return finding;
}

struct finding *search_claim(struct search *search, GPtrArray *entries, const char *function,
                             struct judgement judgement)
{
    struct findings *findings = search->findings;
    struct finding *finding = finding_create(search, entries, function, judgement);
    g_ptr_array_add(judgement.change < 0 ? findings->shrank : findings->grew, finding);
    FOR_EACH (struct entry, entry, entries)
        g_hash_table_insert(findings->by_entry, entry, finding);
    return finding;
}

void search_set_aside(struct search *search, GPtrArray *entries, struct judgement judgement)
{
    const struct entry *first = entries->pdata[0];
    g_ptr_array_add(search->findings->slack,
                    finding_create(search, entries, first->place.function, judgement));
}

GPtrArray *search_unclaimed(const struct search *search, const GPtrArray *entries)
{
    GPtrArray *unclaimed = g_ptr_array_new();
    FOR_EACH (struct entry, entry, entries)
        if (!g_hash_table_contains(search->findings->by_entry, entry))
            g_ptr_array_add(unclaimed, entry);
    return unclaimed;
}
