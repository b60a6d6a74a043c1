/* A parked thread waits for as long as the run lasts, so forty of them "save" forty times any gain.
 * A change in passive waiting therefore needs a reason to count: see `enum finding_reason`. */
#include "analysis/search.h"

#include "base/each.h"

#include <math.h>

/* A wait and the work that it replaced are each at least this share of the other. */
#define REPLACING_SHARE 0.25

/* A role is parked if it does less than this share of the run's work, and of its own life. */
#define PARKED_SHARE 0.1

#define POOL_THREADS 2.5
#define POOL_BUSY 0.25

struct candidate {
    GPtrArray *entries;
    struct judgement judgement;
    double rank;
};

static bool is_join(const struct entry *entry)
{
    static const char *const calls[] = {"wait",    "wait3",  "wait4",  "waitid",
                                        "waitpid", "system", "pclose", NULL};
    const char *call = entry->place.call;
    return call && (g_strv_contains(calls, call) || g_strrstr(call, "join"));
}

/* The sum of the findings so far in each role's threads, as a `double *`. */
static GHashTable *found_by_role(const struct search *search)
{
    GHashTable *found = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH (struct role, role, search->account->roles)
        g_hash_table_insert(found, role, g_new0(double, 1));
    FOR_EACH (struct entry, entry, search->account->entries)
        if (g_hash_table_contains(search->findings->by_entry, entry))
            *(double *)g_hash_table_lookup(found, entry->role) += entry_change(entry);
    return found;
}

static const void *role_of(const struct entry *entry, G_GNUC_UNUSED const void *unused)
{
    return entry->role;
}

static bool claim(struct search *search, GPtrArray *entries, struct judgement judgement,
                  enum finding_reason reason)
{
    const struct entry *first = entries->pdata[0];
    if (judgement.significant)
        search_claim(search, entries, first->place.function, judgement)->reason = reason;
    return judgement.significant;
}

/* Work that shrank must show up somewhere in its threads, so a wait that moved the other way by a
 * like amount needs less proof than one that changed unprompted. */
static bool claim_replacement(struct search *search, GPtrArray *entries, GHashTable *found)
{
    const struct entry *first = entries->pdata[0];
    double work_change = 0;
    g_autoptr(GPtrArray) roles = entries_group(entries, role_of, NULL);
    FOR_EACH (GPtrArray, role, roles)
        work_change += *(double *)g_hash_table_lookup(found, role_of(role->pdata[0], NULL));
    double replaced = -entries_change(entries) / work_change;
    if (!(replaced > 0 && replaced <= 1 / REPLACING_SHARE))
        return false;
    double floor = replaced >= REPLACING_SHARE ? FLOOR_EXPECTED : FLOOR_MACHINE;
    return claim(search, entries, noise_judge_seconds(&search->noise, entries, floor),
                 first->passive ? REASON_REPLACED_WORK : REASON_WORK);
}

static double holding_up_share(const GPtrArray *entries)
{
    struct amount a = entries_amount(entries, SIDE_A), b = entries_amount(entries, SIDE_B);
    return (a.holding_up + b.holding_up) / (a.weight + b.weight);
}

static bool is_parked(const struct account *account, const struct role *role)
{
    double work = role->work[SIDE_A] + role->work[SIDE_B];
    return work < PARKED_SHARE * (account->work[SIDE_A] + account->work[SIDE_B]) &&
           work < PARKED_SHARE * (role->lifetime[SIDE_A] + role->lifetime[SIDE_B]);
}

static double threads_in(const struct account *account, const struct role *role)
{
    return fmax(fmax(role->lifetime[SIDE_A] / account->elapsed[SIDE_A],
                     role->lifetime[SIDE_B] / account->elapsed[SIDE_B]),
                1);
}

/* A pool that is mostly idle, in one of the calls with which threads wait for work. */
static bool is_pool_awaiting_work(const struct account *account, const struct entry *entry)
{
    const struct role *role = entry->role;
    bool sleeps = entry->place.call && g_strrstr(entry->place.call, "sleep");
    return !sleeps && entry->place.state != STATE_IO && threads_in(account, role) > POOL_THREADS &&
           role->work[SIDE_A] < POOL_BUSY * role->lifetime[SIDE_A] &&
           role->work[SIDE_B] < POOL_BUSY * role->lifetime[SIDE_B];
}

/* Which wait gets the blame first: a sleep or a peer before the threads that wait for the sleeper
 * in turn, and then the threads that work most. Negative for a wait that never does. */
static double rank_of(const struct account *account, const GPtrArray *entries)
{
    const struct entry *first = entries->pdata[0];
    const struct role *role = first->role;
    bool parked = is_parked(account, role);
    if (is_join(first) || is_pool_awaiting_work(account, first) ||
        (parked && !role->is_main && holding_up_share(entries) < 0.5))
        return -1;
    double work_share =
        (role->work[SIDE_A] + role->work[SIDE_B]) / (account->work[SIDE_A] + account->work[SIDE_B]);
    bool is_cause = first->place.state == STATE_IDLE || first->place.state == STATE_IO;
    return 2 * is_cause + !parked + fmax(work_share, 0);
}

static int higher_rank_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? 1 : -1;
    double of_a = fabs(a->judgement.change), of_b = fabs(b->judgement.change);
    return (of_a < of_b) - (of_a > of_b);
}

/* How much of a change in these entries one of their threads saw. */
static double change_per_thread(const struct account *account, const GPtrArray *entries)
{
    return entries_change(entries) / threads_in(account, ((struct entry *)entries->pdata[0])->role);
}

/* The part of the change in the run's length that neither work nor a finding accounts for. */
static double unexplained_change(const struct search *search)
{
    const struct account *account = search->account;
    double change = account->elapsed[SIDE_B] - account->elapsed[SIDE_A], explained = 0;
    FOR_EACH (struct role, role, account->roles)
        explained += fmax((role->work[SIDE_B] - role->work[SIDE_A]) / change, 0);
    FOR_EACH (struct finding, finding,
              change < 0 ? search->findings->shrank : search->findings->grew)
        if (finding->spot.passive)
            explained += change_per_thread(account, finding->spot.entries) / change;
    return change * fmax(1 - explained, 0);
}

static void claim_holdups(struct search *search, GArray *candidates)
{
    double unexplained = unexplained_change(search);
    g_array_sort(candidates, higher_rank_first);
    for (unsigned i = 0; i < candidates->len; i++) {
        struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        double share = change_per_thread(search->account, candidate->entries) / unexplained;
        bool fits = candidate->rank >= 0 && share > 0 && share <= 2;
        if (fits && claim(search, candidate->entries,
                          noise_judge(&search->noise, candidate->entries), REASON_HELD_UP))
            unexplained *= fmax(1 - share, 0);
        else
            search_set_aside(search, candidate->entries, candidate->judgement);
    }
}

static bool is_untouched(const struct search *search, const GPtrArray *spot)
{
    FOR_EACH (struct entry, entry, spot)
        if (g_hash_table_contains(search->findings->by_entry, entry))
            return false;
    return true;
}

void search_waits(struct search *search)
{
    g_autoptr(GHashTable) found = found_by_role(search);
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(struct candidate));
    FOR_EACH (GPtrArray, spot, search->spots) {
        const struct entry *first = spot->pdata[0];
        enum state state = first->place.state;
        if (state == STATE_CPU || !is_untouched(search, spot) ||
            fabs(entries_change(spot)) < noise_least_change(&search->noise, state, first->passive))
            continue;
        if (!is_join(first)) {
            if (first->in_op &&
                claim(search, spot, noise_judge(&search->noise, spot), REASON_IN_OP))
                continue;
            if (claim_replacement(search, spot, found) || !first->passive)
                continue;
        }
        struct candidate candidate = {spot,
                                      noise_judge_seconds(&search->noise, spot, FLOOR_EXPECTED),
                                      rank_of(search->account, spot)};
        if (candidate.judgement.significant)
            g_array_append_val(candidates, candidate);
    }
    claim_holdups(search, candidates);
}
