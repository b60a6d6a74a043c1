/* A change too thinly spread for any one function to show it belongs to the deepest function that
 * holds it, or else to the CPU time as a whole. */
#include "compare/search.h"

#include "base/each.h"
#include "base/map.h"
#include "base/name.h"
#include "compare/common_factor.h"

#include <math.h>

/* A function with its callees, among the entries in no finding so far. */
struct subtree {
    const char *function;
    double weight[SIDE_COUNT];
    unsigned depth;
    bool grew;                      /* once it has staked a claim */
    const struct entry *last_added; /* so that recursion counts once */
    GPtrArray *entries;             /* only if its change is large enough to test */
};

struct forest {
    GHashTable *by_function;
    GPtrArray *subtrees;
};

DEFINE_SET(subtree, struct subtree, function)

static void subtree_destroy(void *data)
{
    struct subtree *subtree = data;
    g_clear_pointer(&subtree->entries, g_ptr_array_unref);
    g_free(subtree);
}

static double subtree_change(const struct subtree *subtree)
{
    return subtree->weight[SIDE_B] - subtree->weight[SIDE_A];
}

static struct subtree *forest_find(struct forest *forest, const struct stack *at)
{
    struct subtree key = {.function = at->frame->function, .depth = at->depth};
    return set_find_or_add(forest->by_function, forest->subtrees, &key, sizeof key);
}

/* Adds an entry to each function on its path: to its list if `listing`, else to its weights. */
static void forest_add(struct forest *forest, struct entry *entry, bool listing)
{
    for (const struct stack *at = entry->stack; at; at = at->caller) {
        struct subtree *subtree = at->frame->runtime ? NULL : forest_find(forest, at);
        if (!subtree || subtree->last_added == entry)
            continue;
        subtree->last_added = entry;
        if (listing && subtree->entries)
            g_ptr_array_add(subtree->entries, entry);
        for (enum side side = 0; side < SIDE_COUNT && !listing; side++)
            subtree->weight[side] += entry->amount[side].weight;
    }
}

/* Lighter first puts callees before their callers, since a caller's weight includes theirs. */
static int deeper_first(const void *left, const void *right)
{
    const struct subtree *a = ELEMENT(struct subtree, left), *b = ELEMENT(struct subtree, right);
    double of_a = a->weight[SIDE_A] + a->weight[SIDE_B],
           of_b = b->weight[SIDE_A] + b->weight[SIDE_B];
    return of_a != of_b ? COMPARE(of_a, of_b) : COMPARE(b->depth, a->depth);
}

/* A new array of every subtree, deepest first. Those that changed by `least` have entries. */
static GPtrArray *find_subtrees(const GPtrArray *entries, double least)
{
    g_autoptr(GHashTable) by_function = subtree_set_create();
    struct forest forest = {by_function, g_ptr_array_new_with_free_func(subtree_destroy)};
    FOR_EACH (struct entry, entry, entries)
        forest_add(&forest, entry, false);
    bool any = false;
    FOR_EACH (struct subtree, subtree, forest.subtrees) {
        subtree->last_added = NULL;
        if (fabs(subtree_change(subtree)) >= least)
            subtree->entries = g_ptr_array_new();
        any |= subtree->entries != NULL;
    }
    for (unsigned i = 0; any && i < entries->len; i++)
        forest_add(&forest, entries->pdata[i], true);
    g_ptr_array_sort(forest.subtrees, deeper_first);
    return forest.subtrees;
}

static const void *function_of(const struct entry *entry, G_GNUC_UNUSED const void *unused)
{
    return entry->function;
}

/* Whether the callees themselves changed, as opposed to being reached by another way.
 * `functions` has each function's entries, wherever it was called from. */
static bool is_net_change(const GPtrArray *entries, double change, GHashTable *functions)
{
    double net = 0;
    g_autoptr(GPtrArray) callees = entries_group(entries, function_of, NULL);
    FOR_EACH (GPtrArray, callee, callees) {
        double here = entries_change(callee);
        double anywhere =
            entries_change(g_hash_table_lookup(functions, function_of(callee->pdata[0], NULL)));
        if (here * anywhere > 0)
            net += fabs(here) < fabs(anywhere) ? here : anywhere;
    }
    return net / change >= SHARE_MOST;
}

/* The subtrees' claims on entries, which stay open until their callers have been tested. */
struct claims {
    GHashTable *owners;    /* an entry to its `struct subtree` */
    GHashTable *functions; /* a function to its entries, wherever it was called from */
    double least;
};

static GPtrArray *entries_owned_by(const struct claims *claims, const struct subtree *subtree,
                                   const struct subtree *owner)
{
    GPtrArray *owned = g_ptr_array_new();
    FOR_EACH (struct entry, entry, subtree->entries)
        if (g_hash_table_lookup(claims->owners, entry) == owner)
            g_ptr_array_add(owned, entry);
    return owned;
}

static struct test_result test_callees(const struct search *search, const struct claims *claims,
                                       const GPtrArray *entries)
{
    if (!entries->len || fabs(entries_change(entries)) < claims->least)
        return (struct test_result){0};
    struct test_result result = change_test_run(&search->test, entries);
    result.significant =
        result.significant && is_net_change(entries, result.change, claims->functions);
    return result;
}

/* A function claims its entries that no callee has claimed, if they changed. Callees that changed
 * the same way are then only part of its change, so it takes their claims too. */
static void stake_claim(const struct search *search, struct claims *claims, struct subtree *subtree)
{
    g_autoptr(GPtrArray) rest = entries_owned_by(claims, subtree, NULL);
    struct test_result result = test_callees(search, claims, rest);
    if (!result.significant)
        return;
    subtree->grew = result.change > 0;
    FOR_EACH (struct entry, entry, subtree->entries) {
        const struct subtree *owner = g_hash_table_lookup(claims->owners, entry);
        if (!owner || owner->grew == subtree->grew)
            g_hash_table_insert(claims->owners, entry, subtree);
    }
}

static void search_callees(struct search *search, const GPtrArray *entries)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    struct claims claims = {owners, functions, change_test_least(&search->test, entries->pdata[0])};
    g_autoptr(GPtrArray) groups = entries_group(entries, function_of, NULL);
    FOR_EACH (GPtrArray, group, groups)
        g_hash_table_insert(functions, (void *)function_of(group->pdata[0], NULL), group);

    g_autoptr(GPtrArray) subtrees = find_subtrees(entries, claims.least);
    unsigned large = 0;
    FOR_EACH (struct subtree, subtree, subtrees)
        large += fmax(subtree->weight[SIDE_A], subtree->weight[SIDE_B]) >= claims.least;
    change_test_set_alpha(&search->test, CALLEES_ALPHA, large);
    FOR_EACH (struct subtree, subtree, subtrees)
        if (subtree->entries)
            stake_claim(search, &claims, subtree);

    FOR_EACH (struct subtree, subtree, subtrees) {
        if (!subtree->entries)
            continue;
        g_autoptr(GPtrArray) owned = entries_owned_by(&claims, subtree, subtree);
        struct test_result result = test_callees(search, &claims, owned);
        if (result.significant)
            search_claim(search, owned, subtree->function, result)->scope = FINDING_CALLEES;
    }
}

const char *search_explaining_function(const GPtrArray *entries)
{
    double change = entries_change(entries);
    g_autoptr(GPtrArray) subtrees = find_subtrees(entries, INFINITY);
    FOR_EACH (struct subtree, subtree, subtrees)
        if (subtree_change(subtree) / change >= SHARE_BULK)
            return subtree->function;
    return NULL;
}

static bool search_common_factor(struct search *search, GPtrArray *entries)
{
    g_autoptr(GPtrArray) hotspots = entries_group_by_hotspot(entries);
    double factor = common_factor_of(hotspots, 1);
    if (!isnan(factor))
        search->findings->common_factor = factor;
    if (!search->test.tested || isnan(common_factor_of(hotspots, 2)))
        return false;

    change_test_set_alpha(&search->test, COMMON_ALPHA, 1);
    struct test_result result = change_test_with_floor(&search->test, entries, FLOOR_MACHINE);
    double overall =
        entries_amount(entries, SIDE_B).weight / entries_amount(entries, SIDE_A).weight;
    if (!result.significant || log(factor) / log(overall) < SHARE_MOST)
        return false;
    const char *function = search_explaining_function(entries);
    search_claim(search, entries, function ? function : name_intern("[all functions]"), result)
        ->scope = FINDING_COMMON;
    return true;
}

void search_spread_changes(struct search *search)
{
    g_autoptr(GPtrArray) unclaimed = search_unclaimed(search, search->entries);
    FOR_EACH_STATE (state) {
        g_autoptr(GPtrArray) entries = g_ptr_array_new();
        FOR_EACH (struct entry, entry, unclaimed)
            if (entry->state == state && !entry->passive &&
                state_info(state)->source != SOURCE_DEDUCED)
                g_ptr_array_add(entries, entry);
        if (entries->len && !(state == STATE_CPU && search_common_factor(search, entries)))
            search_callees(search, entries);
    }
}
