#include "compare/findings.h"

#include "base/each.h"
#include "compare/common_factor.h"
#include "compare/moves.h"
#include "compare/search.h"

#include <math.h>

enum {
    CALLER_LEVELS = 4
};

static double heavier_weight(const GPtrArray *entries)
{
    return fmax(entries_amount(entries, SIDE_A).weight, entries_amount(entries, SIDE_B).weight);
}

static bool has_new_caller(const struct search *search, const char *function)
{
    FOR_EACH (struct move, move, search->rules->moves)
        if (move->kind == MOVE_NEW_CALLER && move->to == function)
            return true;
    return false;
}

static const void *caller_at(const struct entry *entry, const void *level)
{
    const char *caller = entry_caller(entry, *(const unsigned *)level);
    return caller ? caller : "";
}

/* A hotspot's entries grouped by caller, at the nearest level where its time really divides. */
struct fork {
    GPtrArray *branches;
    unsigned level;
};

static bool find_fork(struct fork *fork, const struct search *search, const GPtrArray *hotspot)
{
    const char *callee = ((struct entry *)hotspot->pdata[0])->function;
    double weight = entries_amount(hotspot, SIDE_A).weight + entries_amount(hotspot, SIDE_B).weight;
    for (fork->level = 0; fork->level < CALLER_LEVELS && !has_new_caller(search, callee);
         fork->level++) {
        fork->branches = entries_group(hotspot, caller_at, &fork->level);
        callee = NULL;
        FOR_EACH (GPtrArray, branch, fork->branches)
            if (entries_amount(branch, SIDE_A).weight + entries_amount(branch, SIDE_B).weight >
                SHARE_NEARLY_ALL * weight)
                callee = caller_at(branch->pdata[0], &fork->level);
        if (!callee)
            return true;
        g_ptr_array_unref(fork->branches);
    }
    return false;
}

static void claim_branch(struct search *search, GPtrArray *entries, unsigned level,
                         struct test_result result)
{
    const struct entry *first = entries->pdata[0];
    hotspot_name_callers(&search_claim(search, entries, first->function, result)->hotspot, level);
}

static struct test_result test_if_large(const struct search *search, const GPtrArray *entries)
{
    const struct entry *first = entries->pdata[0];
    double least = change_test_least(&search->test, first);
    return fabs(entries_change(entries)) >= least ? change_test_run(&search->test, entries)
                                                  : (struct test_result){0};
}

/* A shared function can shrink under one caller and grow under another, and hide both. */
static bool claim_opposed_branches(struct search *search, const struct fork *fork)
{
    bool shrank = false, grew = false, only_came_and_went = true;
    FOR_EACH (GPtrArray, branch, fork->branches) {
        struct test_result result = test_if_large(search, branch);
        if (!result.significant)
            continue;
        *(result.change < 0 ? &shrank : &grew) = true;
        only_came_and_went &= ((struct entry *)branch->pdata[0])->state == STATE_CPU &&
                              entries_amount(branch, result.change < 0).weight == 0;
    }
    if (!shrank || !grew || only_came_and_went)
        return false;
    FOR_EACH (GPtrArray, branch, fork->branches) {
        struct test_result result = test_if_large(search, branch);
        if (result.significant)
            claim_branch(search, branch, fork->level, result);
    }
    return true;
}

static bool claim_one_branch(struct search *search, const struct fork *fork, double change)
{
    FOR_EACH (GPtrArray, branch, fork->branches) {
        if (entries_change(branch) / change < SHARE_NEARLY_ALL)
            continue;
        struct test_result result = test_if_large(search, branch);
        if (result.significant) {
            claim_branch(search, branch, fork->level, result);
            return true;
        }
    }
    return false;
}

/* Stripped code that only reaches the disk: its count of calls says more than its callers do. */
static bool is_known_by_its_call(const struct entry *entry)
{
    return function_kind(entry->function) == FRAME_UNNAMED && entry->activity == ACTIVITY_STORAGE;
}

static void search_hotspot(struct search *search, GPtrArray *hotspot)
{
    struct test_result whole = test_if_large(search, hotspot);
    struct fork fork;
    if (!find_fork(&fork, search, hotspot)) {
        if (whole.significant)
            search_claim(search, hotspot, ((struct entry *)hotspot->pdata[0])->function, whole);
        return;
    }
    bool done = !(whole.significant && is_known_by_its_call(hotspot->pdata[0])) &&
                (claim_opposed_branches(search, &fork) ||
                 (whole.significant && claim_one_branch(search, &fork, whole.change)));
    if (!done && whole.significant)
        claim_branch(search, hotspot, fork.level, whole);
    g_ptr_array_unref(fork.branches);
}

static void find_reach(struct search *search)
{
    struct findings *findings = search->findings;
    const GPtrArray *heaviest = NULL;
    FOR_EACH (GPtrArray, hotspot, search->hotspots)
        if (((struct entry *)hotspot->pdata[0])->state == STATE_CPU &&
            heavier_weight(hotspot) > (heaviest ? heavier_weight(heaviest) : 0))
            heaviest = hotspot;
    findings->reach =
        heaviest && findings->tested ? change_test_reach(&search->test, heaviest) : NAN;
}

static void search_hotspots(struct search *search)
{
    g_autoptr(GPtrArray) large = g_ptr_array_new();
    FOR_EACH (GPtrArray, hotspot, search->hotspots) {
        const struct entry *first = hotspot->pdata[0];
        double weight = heavier_weight(hotspot);
        if (weight > 0 && weight >= change_test_least(&search->test, first))
            g_ptr_array_add(large, hotspot);
    }
    search->findings->sites_tested = large->len;
    change_test_set_alpha(&search->test, HOTSPOTS_ALPHA, large->len);
    FOR_EACH (GPtrArray, hotspot, large)
        if (!((struct entry *)hotspot->pdata[0])->passive)
            search_hotspot(search, hotspot);
}

static bool is_the_programs(const struct entry *entry, bool counts_runqueue)
{
    return entry->state == STATE_RUNQUEUE ? counts_runqueue : !entry_is_agent(entry);
}

enum standing findings_standing(const struct findings *findings, const struct entry *entry)
{
    const struct finding *finding = g_hash_table_lookup(findings->by_entry, entry);
    if (finding)
        return finding->hotspot.change < 0 ? STANDING_SHRANK : STANDING_GREW;
    bool counts = is_the_programs(entry, findings->counts_runqueue) &&
                  !g_hash_table_contains(findings->set_aside, entry);
    return counts ? STANDING_STEADY : STANDING_NOT_COUNTED;
}

static GPtrArray *eligible_entries(const struct aggregate *aggregate,
                                   const struct findings_rules *rules)
{
    GPtrArray *entries = g_ptr_array_new();
    FOR_EACH (struct entry, entry, aggregate->entries)
        if (is_the_programs(entry, rules->counts_runqueue))
            g_ptr_array_add(entries, entry);
    return entries;
}

static int larger_change_first(const void *left, const void *right)
{
    double a = fabs((*(struct finding *const *)left)->hotspot.change);
    double b = fabs((*(struct finding *const *)right)->hotspot.change);
    return COMPARE(b, a);
}

static double sort_and_sum(GPtrArray *findings)
{
    double sum = 0;
    g_ptr_array_sort(findings, larger_change_first);
    FOR_EACH (struct finding, finding, findings)
        sum += fabs(finding->hotspot.change);
    return sum;
}

static const char *explaining_function(const GPtrArray *findings)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    FOR_EACH (struct finding, finding, findings)
        g_ptr_array_extend(entries, finding->hotspot.entries, NULL, NULL);
    return search_explaining_function(entries);
}

static void finding_destroy(void *data)
{
    struct finding *finding = data;
    hotspot_deinit(&finding->hotspot);
    g_free(finding);
}

void findings_init(struct findings *findings, const struct aggregate *aggregate,
                   const struct findings_rules *rules)
{
    g_autoptr(GPtrArray) entries = eligible_entries(aggregate, rules);
    g_autoptr(GPtrArray) hotspots = entries_group_by_hotspot(entries);
    struct search search = {aggregate, rules, findings, .entries = entries, .hotspots = hotspots};
    change_test_init(&search.test, aggregate, rules->paired, rules->interference);
    change_test_set_baseline(&search.test, search.hotspots);
    *findings = (struct findings){
        .shrank = g_ptr_array_new_with_free_func(finding_destroy),
        .grew = g_ptr_array_new_with_free_func(finding_destroy),
        .slack = g_ptr_array_new_with_free_func(finding_destroy),
        .common_factor = common_factor_of(search.hotspots, 1),
        .tested = search.test.tested,
        .seen_once = search.test.seen_once,
        .by_entry = g_hash_table_new(NULL, NULL),
        .set_aside = g_hash_table_new(NULL, NULL),
        .counts_runqueue = rules->counts_runqueue,
    };
    search_hotspots(&search);
    find_reach(&search);
    search_spread_changes(&search);
    change_test_set_alpha(&search.test, HOTSPOTS_ALPHA, findings->sites_tested);
    search_waits(&search);
    change_test_deinit(&search.test);

    findings->saved = sort_and_sum(findings->shrank);
    findings->added = sort_and_sum(findings->grew);
    findings->shrank_under = explaining_function(findings->shrank);
    findings->grew_under = explaining_function(findings->grew);
    g_ptr_array_sort(findings->slack, larger_change_first);
    findings->reappeared_share = findings->saved > 0 ? findings->added / findings->saved : NAN;
}

void findings_deinit(struct findings *findings)
{
    g_ptr_array_unref(findings->shrank);
    g_ptr_array_unref(findings->grew);
    g_ptr_array_unref(findings->slack);
    g_hash_table_unref(findings->by_entry);
    g_hash_table_unref(findings->set_aside);
}
