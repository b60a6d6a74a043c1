#include "analysis/findings.h"

#include "analysis/common_factor.h"
#include "analysis/moves.h"
#include "analysis/search.h"
#include "base/each.h"

#include <math.h>

/* The chance of any false alarm among the spots. The search for spread changes adds its own. */
#define SPOTS_CHANCE 0.025

#define ONE_CALLER_SHARE 0.9 /* of a change, for it to belong to one caller */
#define SHARED_SHARE 0.1     /* of a function's time, for its other callers to matter */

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

/* A spot's entries grouped by caller, at the nearest level where its time really divides. */
struct fork {
    GPtrArray *branches;
    unsigned level;
};

static bool find_fork(struct fork *fork, const struct search *search, const GPtrArray *spot)
{
    const char *callee = ((struct entry *)spot->pdata[0])->place.function;
    double weight = entries_amount(spot, SIDE_A).weight + entries_amount(spot, SIDE_B).weight;
    for (fork->level = 0; fork->level < CALLER_LEVELS && !has_new_caller(search, callee);
         fork->level++) {
        fork->branches = entries_group(spot, caller_at, &fork->level);
        callee = NULL;
        FOR_EACH (GPtrArray, branch, fork->branches)
            if (entries_amount(branch, SIDE_A).weight + entries_amount(branch, SIDE_B).weight >
                (1 - SHARED_SHARE) * weight)
                callee = caller_at(branch->pdata[0], &fork->level);
        if (!callee)
            return true;
        g_ptr_array_unref(fork->branches);
    }
    return false;
}

static void claim_branch(struct search *search, GPtrArray *entries, unsigned level,
                         struct judgement judgement)
{
    const struct entry *first = entries->pdata[0];
    spot_name_callers(&search_claim(search, entries, first->place.function, judgement)->spot,
                      level);
}

static struct judgement judge_if_large(const struct search *search, const GPtrArray *entries)
{
    const struct entry *first = entries->pdata[0];
    double least = noise_least_change(&search->noise, first->place.state, false);
    return fabs(entries_change(entries)) >= least ? noise_judge(&search->noise, entries)
                                                  : (struct judgement){0};
}

/* A shared function can shrink under one caller and grow under another, and hide both. */
static bool claim_opposed_branches(struct search *search, const struct fork *fork)
{
    bool shrank = false, grew = false, only_came_and_went = true;
    FOR_EACH (GPtrArray, branch, fork->branches) {
        struct judgement judgement = judge_if_large(search, branch);
        if (!judgement.significant)
            continue;
        *(judgement.change < 0 ? &shrank : &grew) = true;
        only_came_and_went &= ((struct entry *)branch->pdata[0])->place.state == STATE_CPU &&
                              entries_amount(branch, judgement.change < 0).weight == 0;
    }
    if (!shrank || !grew || only_came_and_went)
        return false;
    FOR_EACH (GPtrArray, branch, fork->branches) {
        struct judgement judgement = judge_if_large(search, branch);
        if (judgement.significant)
            claim_branch(search, branch, fork->level, judgement);
    }
    return true;
}

static bool claim_one_branch(struct search *search, const struct fork *fork, double change)
{
    FOR_EACH (GPtrArray, branch, fork->branches) {
        if (entries_change(branch) / change < ONE_CALLER_SHARE)
            continue;
        struct judgement judgement = judge_if_large(search, branch);
        if (judgement.significant) {
            claim_branch(search, branch, fork->level, judgement);
            return true;
        }
    }
    return false;
}

/* Stripped code that only reaches the disk: its count of calls says more than its callers do. */
static bool is_known_by_its_call(const struct entry *entry)
{
    return function_is_unnamed(entry->place.function) &&
           (entry->place.state == STATE_FSYNC || entry->place.state == STATE_IO);
}

static void search_spot(struct search *search, GPtrArray *spot)
{
    struct judgement whole = judge_if_large(search, spot);
    struct fork fork;
    if (!find_fork(&fork, search, spot)) {
        if (whole.significant)
            search_claim(search, spot, ((struct entry *)spot->pdata[0])->place.function, whole);
        return;
    }
    bool done = !(whole.significant && is_known_by_its_call(spot->pdata[0])) &&
                (claim_opposed_branches(search, &fork) ||
                 (whole.significant && claim_one_branch(search, &fork, whole.change)));
    if (!done && whole.significant)
        claim_branch(search, spot, fork.level, whole);
    g_ptr_array_unref(fork.branches);
}

static void search_spots(struct search *search)
{
    g_autoptr(GPtrArray) large = g_ptr_array_new();
    FOR_EACH (GPtrArray, spot, search->spots) {
        const struct entry *first = spot->pdata[0];
        double weight = heavier_weight(spot);
        if (weight > 0 &&
            weight >= noise_least_change(&search->noise, first->place.state, first->passive))
            g_ptr_array_add(large, spot);
    }
    search->findings->sites_tested = large->len;
    noise_plan_tests(&search->noise, SPOTS_CHANCE, large->len);
    FOR_EACH (GPtrArray, spot, large)
        if (!((struct entry *)spot->pdata[0])->passive)
            search_spot(search, spot);
}

static GPtrArray *eligible_entries(const struct account *account,
                                   const struct findings_rules *rules)
{
    GPtrArray *entries = g_ptr_array_new();
    FOR_EACH (struct entry, entry, account->entries)
        if (entry->place.state == STATE_RUNQUEUE ? rules->counts_runqueue : !entry_is_agent(entry))
            g_ptr_array_add(entries, entry);
    return entries;
}

static int larger_change_first(const void *left, const void *right)
{
    double a = fabs((*(struct finding *const *)left)->spot.change);
    double b = fabs((*(struct finding *const *)right)->spot.change);
    return (a < b) - (a > b);
}

static double sort_and_sum(GPtrArray *findings)
{
    double sum = 0;
    g_ptr_array_sort(findings, larger_change_first);
    FOR_EACH (struct finding, finding, findings)
        sum += fabs(finding->spot.change);
    return sum;
}

static const char *explaining_function(const GPtrArray *findings)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    FOR_EACH (struct finding, finding, findings)
        g_ptr_array_extend(entries, finding->spot.entries, NULL, NULL);
    return search_explaining_function(entries);
}

static void finding_destroy(void *data)
{
    struct finding *finding = data;
    spot_deinit(&finding->spot);
    g_free(finding);
}

void findings_init(struct findings *findings, const struct account *account,
                   const struct findings_rules *rules)
{
    g_autoptr(GPtrArray) entries = eligible_entries(account, rules);
    g_autoptr(GPtrArray) spots = entries_group_by_spot(entries);
    struct search search = {account, rules, findings, .entries = entries, .spots = spots};
    noise_init(&search.noise, account, rules->paired, rules->interference);
    noise_set_yardstick(&search.noise, search.spots);
    *findings = (struct findings){
        .shrank = g_ptr_array_new_with_free_func(finding_destroy),
        .grew = g_ptr_array_new_with_free_func(finding_destroy),
        .slack = g_ptr_array_new_with_free_func(finding_destroy),
        .common_factor = common_factor_of(search.spots, 1),
        .tested = search.noise.tested,
        .seen_once = search.noise.seen_once,
        .by_entry = g_hash_table_new(NULL, NULL),
    };
    search_spots(&search);
    search_spread_changes(&search);
    noise_plan_tests(&search.noise, SPOTS_CHANCE, findings->sites_tested);
    search_waits(&search);
    noise_deinit(&search.noise);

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
}
