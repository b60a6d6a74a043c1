/* A parked thread waits for as long as the run lasts, so forty of them "save" forty times any gain.
 * A change in passive waiting therefore needs a reason to count: see `enum finding_reason`. */
#include "compare/search.h"

#include "base/each.h"
#include "base/map.h"
#include "model/call.h"

#include <math.h>

/* A wait and the work that it replaced are each at least this share of the other. */
#define REPLACING_SHARE 0.25

/* A pool does little if it is active for under this share of its life, and of all activity. */
#define LITTLE 0.1
/* A pool awaits work if it has more threads than this, and they are active for less than this. */
#define POOL_THREADS 2.5
#define POOL_BUSY 0.25

struct candidate {
    GPtrArray *entries;
    struct test_result result;
    double rank;
};

/* The sum of the findings so far in each pool's threads, as a `double *`. */
static GHashTable *found_by_pool(const struct search *search)
{
    GHashTable *found = map_create();
    FOR_EACH (struct entry, entry, search->aggregate->entries)
        if (g_hash_table_contains(search->findings->by_entry, entry))
            *MAP_AT(double, found, entry->pool) += entry_change(entry);
    return found;
}

static const void *pool_of(const struct entry *entry, G_GNUC_UNUSED const void *unused)
{
    return entry->pool;
}

static bool claim(struct search *search, GPtrArray *entries, struct test_result result,
                  enum finding_reason reason)
{
    const struct entry *first = entries->pdata[0];
    if (result.significant)
        search_claim(search, entries, first->function, result)->reason = reason;
    return result.significant;
}

/* Work that shrank must show up somewhere in its threads, so a wait that moved the other way by a
 * like amount needs less proof than one that changed unprompted. */
static bool claim_replacement(struct search *search, GPtrArray *entries, GHashTable *found)
{
    const struct entry *first = entries->pdata[0];
    double work_change = 0;
    g_autoptr(GPtrArray) pools = entries_group(entries, pool_of, NULL);
    FOR_EACH (GPtrArray, pool, pools)
        work_change += *MAP_AT(double, found, pool_of(pool->pdata[0], NULL));
    double replaced = -entries_change(entries) / work_change;
    if (!(replaced > 0 && replaced <= 1 / REPLACING_SHARE))
        return false;
    double floor = replaced >= REPLACING_SHARE ? FLOOR_EXPECTED : FLOOR_MACHINE;
    return claim(search, entries, change_test_with_floor(&search->test, entries, floor),
                 first->passive ? REASON_REPLACED_WORK : REASON_WORK);
}

static bool does_little(const struct aggregate *aggregate, const struct pool_total *pool)
{
    double work = pool->active[SIDE_A] + pool->active[SIDE_B];
    return work < LITTLE * (aggregate->active[SIDE_A] + aggregate->active[SIDE_B]) &&
           work < LITTLE * (pool->lifetime[SIDE_A] + pool->lifetime[SIDE_B]);
}

static double threads_in(const struct aggregate *aggregate, const struct pool_total *pool)
{
    return fmax(fmax(pool->lifetime[SIDE_A] / aggregate->elapsed[SIDE_A],
                     pool->lifetime[SIDE_B] / aggregate->elapsed[SIDE_B]),
                1);
}

/* A pool that is mostly idle, in one of the calls with which threads wait for work. */
static bool is_pool_awaiting_work(const struct aggregate *aggregate, const struct entry *entry)
{
    const struct pool_total *pool = entry->pool;
    bool sleeps = call_kind_of(entry->call) == CALL_KIND_SLEEP;
    return !sleeps && entry->state != STATE_IO && threads_in(aggregate, pool) > POOL_THREADS &&
           pool->active[SIDE_A] < POOL_BUSY * pool->lifetime[SIDE_A] &&
           pool->active[SIDE_B] < POOL_BUSY * pool->lifetime[SIDE_B];
}

/* Several waits can change with the run's length, and the highest rank is blamed. A sleep or a
 * peer outranks a wait for a thread, which may itself be asleep; then the busier pool wins.
 * Negative for a wait that is never blamed. */
static double rank_of(const struct aggregate *aggregate, const GPtrArray *entries)
{
    const struct entry *first = entries->pdata[0];
    const struct pool_total *pool = first->pool;
    bool is_minor = does_little(aggregate, pool);
    if (first->activity == ACTIVITY_JOIN || is_pool_awaiting_work(aggregate, first) ||
        (is_minor && pool->id.label &&
         (first->activity == ACTIVITY_UNTRACED || entries_are_parked(entries))))
        return -1;
    double work_share = (pool->active[SIDE_A] + pool->active[SIDE_B]) /
                        (aggregate->active[SIDE_A] + aggregate->active[SIDE_B]);
    bool is_cause = first->state == STATE_IDLE || first->state == STATE_IO;
    return 2 * is_cause + !is_minor + fmax(work_share, 0);
}

static int higher_rank_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? 1 : -1;
    double of_a = fabs(a->result.change), of_b = fabs(b->result.change);
    return COMPARE(of_b, of_a);
}

/* How much of a change in these entries one of their threads saw. */
static double change_per_thread(const struct aggregate *aggregate, const GPtrArray *entries)
{
    return entries_change(entries) /
           threads_in(aggregate, ((struct entry *)entries->pdata[0])->pool);
}

/* The part of the change in the run's length that neither work nor a finding accounts for. */
static double unexplained_change(const struct search *search)
{
    const struct aggregate *aggregate = search->aggregate;
    double change = aggregate->elapsed[SIDE_B] - aggregate->elapsed[SIDE_A], explained = 0;
    FOR_EACH (struct pool_total, pool, aggregate->pools)
        explained += fmax((pool->active[SIDE_B] - pool->active[SIDE_A]) / change, 0);
    FOR_EACH (struct finding, finding,
              change < 0 ? search->findings->shrank : search->findings->grew)
        if (finding->hotspot.main->passive)
            explained += change_per_thread(aggregate, finding->hotspot.entries) / change;
    return change * fmax(1 - explained, 0);
}

static void claim_holdups(struct search *search, GArray *candidates)
{
    double unexplained = unexplained_change(search);
    g_array_sort(candidates, higher_rank_first);
    FOR_EACH_ITEM (struct candidate, candidate, candidates) {
        double share = change_per_thread(search->aggregate, candidate->entries) / unexplained;
        bool fits = candidate->rank >= 0 && share > 0 && share <= 2;
        if (fits && claim(search, candidate->entries,
                          change_test_run(&search->test, candidate->entries), REASON_HELD_UP))
            unexplained *= fmax(1 - share, 0);
        else
            search_set_aside(search, candidate->entries, candidate->result);
    }
}

static bool is_untouched(const struct search *search, const GPtrArray *hotspot)
{
    FOR_EACH (struct entry, entry, hotspot)
        if (g_hash_table_contains(search->findings->by_entry, entry))
            return false;
    return true;
}

void search_waits(struct search *search)
{
    g_autoptr(GHashTable) found = found_by_pool(search);
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(struct candidate));
    FOR_EACH (GPtrArray, hotspot, search->hotspots) {
        const struct entry *first = hotspot->pdata[0];
        enum state state = first->state;
        if (state == STATE_CPU || !is_untouched(search, hotspot) ||
            fabs(entries_change(hotspot)) < change_test_least(&search->test, first))
            continue;
        if (first->activity != ACTIVITY_JOIN) {
            if (first->in_op &&
                claim(search, hotspot, change_test_run(&search->test, hotspot), REASON_IN_OP))
                continue;
            if (claim_replacement(search, hotspot, found) || !first->passive)
                continue;
        }
        struct candidate candidate = {
            hotspot, change_test_with_floor(&search->test, hotspot, FLOOR_EXPECTED),
            rank_of(search->aggregate, hotspot)};
        if (candidate.result.significant)
            g_array_append_val(candidates, candidate);
    }
    claim_holdups(search, candidates);
}
