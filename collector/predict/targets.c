#include "predict/targets.h"

#include "base/each.h"
#include "base/name.h"
#include "base/share.h"
#include "base/tally.h"
#include "classify/activity.h"
#include "classify/blame.h"
#include "symbols/printed_name.h"

#include <string.h>

enum {
    MAX_RANKED = 24
};

/* The share of all work that makes a function worth ranking. */
static const double NOTABLE_WORK = 0.01;

target_set targets_on_path(const struct targets *targets, const struct stack *stack)
{
    return stack_contains_which(stack, targets->functions, targets->count);
}

target_set targets_of(const struct targets *targets, const struct site *site)
{
    enum activity activity = site_activity(site);
    bool shortens = site_is_mostly_work(site) || activity == ACTIVITY_TIMER ||
                    (activity == ACTIVITY_PEER && targets->with_peer_waits);
    return shortens ? targets_on_path(targets, site->stack) : 0;
}

double targets_time_left(target_set set, const double *cuts)
{
    double left = 1;
    for (; set; set &= set - 1)
        left *= 1 - cuts[__builtin_ctzll(set)];
    return left;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static GPtrArray *all_functions(const struct profile *profile)
{
    GPtrArray *functions = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL); /* of paths and names */
    FOR_EACH (struct run, run, profile->runs)
        FOR_EACH (struct site, site, run->sites)
            for (const struct stack *stack = site->stack;
                 stack && g_hash_table_add(seen, (void *)stack); stack = stack->caller)
                if (g_hash_table_add(seen, (void *)stack->frame->function))
                    g_ptr_array_add(functions, (void *)stack->frame->function);
    g_ptr_array_sort(functions, compare_names);
    return functions;
}

static void explain_unknown(const struct profile *profile, const char *text, GPtrArray *functions,
                            GError **error)
{
    g_ptr_array_add(functions, NULL);
    const char *meant = name_suggest(text, (const char *const *)functions->pdata);
    if (meant)
        fail(error, "%s has no time in a function named '%s'. Did you mean '%s'?", profile->source,
             text, meant);
    else
        fail(error, "%s has no time in a function named '%s'. For those it has: shiftprof top %s",
             profile->source, text, profile->source);
}

/* Whether `name` is one of the function's names, or that without its outer scopes. */
static bool goes_by(const char *function, const char *name)
{
    g_autofree char *tail = g_strconcat("::", name, NULL);
    g_auto(GStrv) names = g_strsplit(function, FUNCTION_OR, -1);
    for (char **one = names; *one; one++)
        if (strcmp(*one, name) == 0 || g_str_has_suffix(*one, tail))
            return true;
    return false;
}

const char *targets_resolve(const struct profile *profile, const char *text, GError **error)
{
    g_autoptr(GPtrArray) functions = all_functions(profile);
    const char *name = printed_name_parse(text).name;
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    FOR_EACH (const char, function, functions) {
        if (strcmp(function, text) == 0 || function == name)
            return function;
        if (goes_by(function, name))
            g_ptr_array_add(matches, (void *)function);
    }
    if (matches->len == 1)
        return matches->pdata[0];
    if (matches->len > 1)
        fail(error, "'%s' could be '%s' or '%s'. Give the whole name.", text,
             (const char *)matches->pdata[0], (const char *)matches->pdata[1]);
    else
        explain_unknown(profile, text, functions, error);
    return NULL;
}

/* A site's work goes to the function that is blamed for it, unless that is where the thread starts
 * and there is another. */
static void add_work(struct tally *own, const struct site *site, double weight)
{
    const struct stack *part = stack_blamed_part(site->stack);
    part = part && !stack_is_start(part) ? part : stack_own_part(site->stack);
    if (part->frame->kind <= FRAME_UNNAMED)
        tally_add(own, part->frame->function, weight);
}

static double site_gain(const struct profile *profile, const struct site *site)
{
    bool slows_others = site->held && site_activity(site) == ACTIVITY_TIMER;
    return site->stack && (site_is_mostly_work(site) || slows_others)
               ? profile_weight(profile, site)
               : 0;
}

struct targets targets_worth_ranking(const struct profile *profile)
{
    struct tally own = {0};
    double total = 0, with_callees[MAX_TARGETS] = {0};
    FOR_EACH (struct run, run, profile->runs)
        FOR_EACH (struct site, site, run->sites) {
            double gain = site_gain(profile, site);
            total += gain;
            if (gain > 0)
                add_work(&own, site, gain);
        }
    g_autoptr(GArray) largest = tally_largest(&own, MAX_TARGETS);
    tally_deinit(&own);

    struct targets candidates = {0}, targets = {0};
    FOR_EACH_ITEM (struct tally_entry, entry, largest)
        candidates.functions[candidates.count++] = entry->name;
    FOR_EACH (struct run, run, profile->runs)
        FOR_EACH (struct site, site, run->sites)
            for (target_set set = targets_on_path(&candidates, site->stack); set; set &= set - 1)
                with_callees[__builtin_ctzll(set)] += site_gain(profile, site);

    /* A function that mostly calls others, as main or an event loop does, is no place to start. */
    for (unsigned i = 0; i < candidates.count && targets.count < MAX_RANKED; i++) {
        double seconds = g_array_index(largest, struct tally_entry, i).seconds;
        if (i == 0 || (seconds >= NOTABLE_WORK * total && seconds >= SHARE_MOST * with_callees[i]))
            targets.functions[targets.count++] = candidates.functions[i];
    }
    return targets;
}
