#include "compare/explanation.h"

#include "base/each.h"
#include "classify/activity.h"
#include "compare/comparison.h"

#include <math.h>

/* Growth of this many times a saving is a cost, and the saving is beside the point. */
#define DWARFS 4
/* Parallelism is a ratio within one run, so the machine's speed cancels and its floor is low. */
#define FLOOR_PARALLELISM FLOOR_EXPECTED

const char *explanation_kind_name(enum explanation_kind kind)
{
    static const char *const names[] = {"none",        "shift",          "saving", "cost",
                                        "parallelism", "different_work", "unknown"};
    return names[kind];
}

/* Whether the entries hold all of the threads' time. */
static bool shows_all_time(const struct comparison *comparison)
{
    FOR_EACH_SIDE (side) {
        const struct profile *profile = comparison->sides[side].profile;
        if (!profile_is_recording(profile) || profile->partial || profile->column != VALUE_SECONDS)
            return false;
    }
    return true;
}

static bool outcome_moved(const struct outcome *outcome)
{
    return verdict_is_change(outcome->verdict) ||
           (isnan(outcome->low) && fabs(outcome->change) >= NOTABLE_CHANGE);
}

static double amdahl_change(const struct comparison *comparison)
{
    double saved = 0;
    FOR_EACH (struct finding, finding, comparison->findings.shrank)
        saved -= activity_is_work(finding->hotspot.main->activity) ? finding->hotspot.change : 0;
    bool applies =
        saved > SHARE_MOST * comparison->findings.saved && comparison->basis != BASIS_PER_SECOND;
    double work = comparison->aggregate->working[SIDE_A] - comparison->agent_time[SIDE_A];
    return applies ? -fmin(1, saved / work) : NAN;
}

/* A's thread time that could have changed the outcome: all but the agent's, and waits that only
 * follow it. */
static double time_that_counts(const struct comparison *comparison)
{
    double seconds = 0;
    FOR_EACH (struct entry, entry, comparison->aggregate->entries)
        if (entry->passive ? g_hash_table_contains(comparison->findings.by_entry, entry)
                           : !entry_is_agent(entry))
            seconds += entry->amount[SIDE_A].weight;
    return seconds;
}

/* Whether a change by this factor makes up most of the outcome's. */
static bool accounts_for(double factor, const struct outcome *outcome)
{
    return log(fmax(factor, 0)) / log1p(outcome->change) >= SHARE_MOST;
}

/* Work that grows squeezes out waiting. That is a cost absorbed, not a saving lost. */
static bool is_absorbed_cost(const struct findings *findings)
{
    if (!(findings->reappeared_share >= SHARE_BULK))
        return false;
    const struct entry *shrank = ((struct finding *)findings->shrank->pdata[0])->hotspot.main;
    const struct entry *grew = ((struct finding *)findings->grew->pdata[0])->hotspot.main;
    return !activity_is_work(shrank->activity) && grew->activity == ACTIVITY_COMPUTE;
}

/* One way of computing for another, as a new algorithm or compressor is. */
static bool is_replacement(const struct findings *findings)
{
    if (fmin(findings->saved, findings->added) <=
        SHARE_NOTABLE * fmax(findings->saved, findings->added))
        return false;
    const struct entry *shrank = ((struct finding *)findings->shrank->pdata[0])->hotspot.main;
    const struct entry *grew = ((struct finding *)findings->grew->pdata[0])->hotspot.main;
    return shrank->state == grew->state && activity_is_work(shrank->activity) &&
           activity_is_work(grew->activity);
}

/* Beside A's time that counts, but for the waits that the saving went into. */
static bool saving_matters(const struct findings *findings, double counted)
{
    FOR_EACH (struct finding, finding, findings->grew)
        counted -= finding->hotspot.main->passive ? finding->hotspot.amount[SIDE_A].weight : 0;
    return findings->saved >= SHARE_NOTABLE * counted;
}

static enum explanation_kind kind_by_findings(const struct findings *findings, double counted)
{
    if (!findings->shrank->len)
        return findings->grew->len ? EXPLANATION_COST : EXPLANATION_NONE;
    if (findings->reappeared_share > DWARFS || is_absorbed_cost(findings))
        return EXPLANATION_COST;
    if (findings->reappeared_share >= SHARE_MOST && saving_matters(findings, counted))
        return EXPLANATION_SHIFT;
    return findings->added > findings->saved ? EXPLANATION_COST : EXPLANATION_SAVING;
}

static bool is_by_parallelism(const struct comparison *comparison,
                              const double parallelism[SIDE_COUNT])
{
    double a = parallelism[SIDE_A], b = parallelism[SIDE_B];
    /* Threads that other programs kept from a CPU would have been at work. */
    if (!comparison->findings.counts_runqueue) {
        const double *elapsed = comparison->aggregate->elapsed;
        a += comparison->sides[SIDE_A].ledger[STATE_RUNQUEUE] / elapsed[SIDE_A];
        b += comparison->sides[SIDE_B].ledger[STATE_RUNQUEUE] / elapsed[SIDE_B];
    }
    return fmax(a, b) > FLOOR_PARALLELISM && fmax(a / b, b / a) > FLOOR_PARALLELISM &&
           accounts_for(a / b, &comparison->outcome) &&
           accounts_for(parallelism[SIDE_A] / parallelism[SIDE_B], &comparison->outcome);
}

static enum state find_suspect(const struct comparison *comparison)
{
    double changes[STATE_COUNT + 1] = {0};
    FOR_EACH (struct entry, entry, comparison->aggregate->entries)
        changes[entry->state] += amounts_are_parked(entry->amount)
                                     ? 0
                                     : entry_change(entry) * comparison->outcome.change;
    enum state suspect = STATE_COUNT;
    FOR_EACH_STATE (state)
        suspect = changes[state] > changes[suspect] ? state : suspect;
    return suspect;
}

/* The change in waits for the program's other threads that count only by the run's length. */
static double change_in_awaiting_threads(const struct findings *findings)
{
    double change = 0;
    const GPtrArray *lists[] = {findings->shrank, findings->grew};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (struct finding, finding, lists[i])
            if (finding->reason == REASON_HELD_UP &&
                finding->hotspot.main->activity == ACTIVITY_THREAD)
                change += finding->hotspot.change;
    return change;
}

/* For an outcome that moved: keeps the kind if the findings account for that, or finds another. */
static void hold_to_outcome(struct explanation *explanation, const struct comparison *comparison,
                            double counted)
{
    const struct findings *findings = &comparison->findings;
    const struct outcome *outcome = &comparison->outcome;
    const double *threads = explanation->parallelism;
    bool is_shift = explanation->kind == EXPLANATION_SHIFT;
    bool by_parallelism = is_by_parallelism(comparison, threads);
    bool points_the_other_way = (findings->added - findings->saved) * outcome->change < 0;
    /* Against parallelism the two are weighed as factors. Alone, most of the time saved will do. */
    double net = (findings->added - findings->saved) / counted;
    if (by_parallelism) /* of which such waits are the effect */
        net -= change_in_awaiting_threads(findings) / counted;
    if (accounts_for(1 + net, outcome) ||
        (!by_parallelism && net / outcome->change >= SHARE_MOST)) {
        if (is_shift && explanation->is_replacement)
            explanation->kind = outcome->change < 0 ? EXPLANATION_SAVING : EXPLANATION_COST;
    } else if (by_parallelism) {
        /* Parallelism falls in a shift too, as work turns into waiting. */
        if (!is_shift || threads[SIDE_B] > threads[SIDE_A])
            explanation->kind = EXPLANATION_PARALLELISM;
    } else if (!is_shift && (verdict_is_change(outcome->verdict) || points_the_other_way)) {
        explanation->kind = EXPLANATION_UNKNOWN;
    }
}

struct explanation explain(const struct comparison *comparison)
{
    const struct findings *findings = &comparison->findings;
    const struct outcome *outcome = &comparison->outcome;
    const struct aggregate *aggregate = comparison->aggregate;
    double counted = time_that_counts(comparison);
    struct explanation explanation = {
        .kind = kind_by_findings(findings, counted),
        .parallelism = {NAN, NAN},
        .amdahl_change = NAN,
        .saving_reached = NAN,
        .is_replacement = is_replacement(findings),
        .suspect = STATE_COUNT,
    };
    if (explanation.kind == EXPLANATION_NONE && verdict_is_change(outcome->verdict))
        explanation.kind = EXPLANATION_UNKNOWN;
    if (comparison->work_done.what)
        explanation.kind = EXPLANATION_DIFFERENT_WORK;
    if (comparison->is_void)
        explanation.kind = EXPLANATION_UNKNOWN;
    if (!shows_all_time(comparison) || comparison->is_void)
        return explanation;

    FOR_EACH_SIDE (side) {
        explanation.parallelism[side] = aggregate->working[side] / aggregate->elapsed[side];
        explanation.adds_up_threads |= fmax(aggregate->active[side], counted * (side == SIDE_A)) >
                                       FLOOR_PARALLELISM * aggregate->elapsed[side];
    }
    explanation.amdahl_change = amdahl_change(comparison);
    bool is_elapsed = outcome->metric.kind == METRIC_ELAPSED ||
                      (outcome->metric.kind == METRIC_CPU && comparison->experiment &&
                       comparison->experiment->is_duet);
    if (is_elapsed && explanation.amdahl_change < -NOTABLE_CHANGE)
        explanation.saving_reached = outcome->change / explanation.amdahl_change;
    if (!outcome_moved(outcome))
        return explanation;
    if (is_elapsed)
        hold_to_outcome(&explanation, comparison, counted);
    if (explanation.kind == EXPLANATION_NONE || explanation.kind == EXPLANATION_UNKNOWN)
        explanation.suspect = find_suspect(comparison);
    return explanation;
}
