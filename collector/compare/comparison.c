#include "compare/comparison.h"

#include "base/each.h"
#include "classify/activity.h"
#include "compare/fairness.h"
#include "compare/work_done.h"

#include <math.h>

/* Runs recorded by hand count as pairs if each pair began before any of the next did. */
static bool were_interleaved(const GPtrArray *a, const GPtrArray *b)
{
    double latest = -INFINITY;
    for (unsigned i = 0; i < a->len && a->len == b->len; i++) {
        double of_a = ((struct run *)a->pdata[i])->started;
        double of_b = ((struct run *)b->pdata[i])->started;
        if (!(of_a > latest && of_b > latest))
            return false;
        latest = fmax(of_a, of_b);
    }
    return a->len == b->len;
}

static double agent_cost(const GPtrArray *bare, const GPtrArray *profiled, enum basis basis)
{
    struct outcome cost;
    outcome_init(&cost, bare, profiled, bare->len == profiled->len, basis,
                 &(struct outcome_rules){0});
    outcome_deinit(&cost);
    return cost.change;
}

/* A change no larger than the one that A made against itself proves nothing. */
static void hold_to_noise_floor(struct outcome *outcome, const struct outcome *control)
{
    if (verdict_is_change(outcome->verdict) &&
        fabs(log1p(outcome->change)) <= fabs(log1p(control->change)))
        outcome->verdict = VERDICT_INCONCLUSIVE;
}

static void measure_outcomes(struct comparison *comparison,
                             const struct comparison_options *options)
{
    static const GPtrArray none;
    const struct experiment *experiment = comparison->experiment;
    /* An experiment that was run for one metric may have another only in its profiles. */
    if (experiment && !metric_is_known(options->outcome.metric, experiment->a))
        experiment = NULL;
    const GPtrArray *a = experiment ? experiment->a : comparison->sides[SIDE_A].profile->runs;
    const GPtrArray *b = experiment ? experiment->b : comparison->sides[SIDE_B].profile->runs;
    enum basis basis = experiment ? basis_choose(a, b, false) : comparison->basis;
    bool paired = experiment ? experiment->interleaved : comparison->paired;
    outcome_init(&comparison->outcome, a, b, paired, basis, &options->outcome);
    outcome_init(&comparison->control, experiment ? experiment->control_a : &none,
                 experiment ? experiment->control_b : &none, true, basis, &options->outcome);
    hold_to_noise_floor(&comparison->outcome, &comparison->control);
    comparison->agent_cost[SIDE_A] =
        agent_cost(a, experiment ? experiment->profiled_a : &none, basis);
    comparison->agent_cost[SIDE_B] =
        agent_cost(b, experiment ? experiment->profiled_b : &none, basis);
}

static void op_change_destroy(void *data)
{
    struct op_change *change = data;
    for (enum statistic statistic = 0; statistic < STATISTIC_COUNT; statistic++)
        outcome_deinit(&change->outcomes[statistic]);
    g_free(change);
}

static void compare_op(struct comparison *comparison, const char *op, struct outcome_rules rules)
{
    struct op_change *change = g_new0(struct op_change, 1);
    change->op = op;
    FOR_EACH_SIDE (side)
        change->latency[side] = latencies_lookup(comparison->sides[side].latencies, op);
    for (enum statistic statistic = 0; statistic < STATISTIC_COUNT; statistic++) {
        rules.metric = (struct metric){METRIC_LATENCY, op, statistic};
        outcome_init(&change->outcomes[statistic], comparison->sides[SIDE_A].profile->runs,
                     comparison->sides[SIDE_B].profile->runs, comparison->paired, comparison->basis,
                     &rules);
    }
    g_ptr_array_add(comparison->ops, change);
}

static void compare_ops(struct comparison *comparison, const struct outcome_rules *rules)
{
    const GPtrArray *a = comparison->sides[SIDE_A].latencies;
    comparison->ops = g_ptr_array_new_with_free_func(op_change_destroy);
    FOR_EACH (struct latency, latency, a)
        compare_op(comparison, latency->op, *rules);
    FOR_EACH (struct latency, latency, comparison->sides[SIDE_B].latencies)
        if (!latencies_lookup(a, latency->op))
            compare_op(comparison, latency->op, *rules);
}

static double agent_time(const struct aggregate *aggregate, enum side side)
{
    double seconds = 0;
    FOR_EACH (struct entry, entry, aggregate->entries)
        seconds += entry_is_agent(entry) ? entry->amount[side].weight : 0;
    return seconds;
}

static void find_changes(struct comparison *comparison, bool relative)
{
    const struct overview *a = &comparison->sides[SIDE_A], *b = &comparison->sides[SIDE_B];
    comparison->moves = g_ptr_array_new_with_free_func(g_free);
    aliases_init(&comparison->aliases);
    struct aggregate request = {
        .profiles = {a->profile, b->profile}, .basis = comparison->basis, .relative = relative};
    comparison->aggregate =
        moves_reconcile(request, &comparison->aliases, comparison->moves, comparison->warnings);
    bool b_queued_more = b->ledger[STATE_RUNQUEUE] > a->ledger[STATE_RUNQUEUE];
    struct findings_rules rules = {
        .paired = comparison->paired,
        .counts_runqueue = overview_fills_its_cpus(b_queued_more ? b : a),
        .moves = comparison->moves,
    };
    if (!rules.counts_runqueue)
        rules.interference = b->ledger[STATE_RUNQUEUE] - a->ledger[STATE_RUNQUEUE];
    findings_init(&comparison->findings, comparison->aggregate, &rules);
    FOR_EACH_SIDE (side) {
        comparison->allocator[side] = allocator_use_of(comparison->aggregate, side);
        comparison->agent_time[side] = agent_time(comparison->aggregate, side);
    }
}

static bool suits_duet(const struct comparison *comparison)
{
    const struct outcome *outcome = &comparison->outcome;
    bool suits = comparison->experiment && !comparison->experiment->is_duet &&
                 outcome->verdict == VERDICT_INCONCLUSIVE &&
                 (outcome->metric.kind == METRIC_ELAPSED || outcome->metric.kind == METRIC_CPU);
    FOR_EACH_SIDE (side) {
        const GPtrArray *runs = comparison->sides[side].profile->runs;
        unsigned paced = 0;
        FOR_EACH (struct run, run, runs)
            paced += run_is_paced_by_one_cpu(run);
        suits &= 2 * paced > runs->len;
    }
    return suits;
}

struct comparison *comparison_create(const struct profile *a, const struct profile *b,
                                     const struct experiment *experiment,
                                     const struct comparison_options *options)
{
    struct comparison *comparison = g_new0(struct comparison, 1);
    comparison->experiment = experiment;
    comparison->unit = a->unit;
    comparison->warnings = warnings_create();
    comparison->basis = basis_choose(a->runs, b->runs, false);
    if (options->per_second || ((a->ranged || b->ranged) && comparison->basis == BASIS_PER_RUN))
        comparison->basis = basis_choose(a->runs, b->runs, true);
    comparison->paired = experiment ? experiment->interleaved && a->runs->len == b->runs->len
                                    : were_interleaved(a->runs, b->runs);
    overview_init(&comparison->sides[SIDE_A], a, comparison->basis);
    overview_init(&comparison->sides[SIDE_B], b, comparison->basis);

    measure_outcomes(comparison, options);
    find_changes(comparison, options->relative);
    compare_ops(comparison, &options->outcome);
    comparison->work_done = work_done_compare(comparison);
    counter_changes_init(&comparison->counters, comparison);
    comparison->is_void = experiment && warnings_have_level(experiment->warnings, LEVEL_VOID);
    comparison->suits_duet = suits_duet(comparison);
    if (comparison->work_done.what || comparison->is_void) {
        comparison->outcome.verdict = VERDICT_INCONCLUSIVE;
        comparison->outcome.runs_needed = 0;
    }
    comparison->explanation = explain(comparison);
    fairness_warn(comparison, comparison->warnings);
    return comparison;
}

void comparison_destroy(struct comparison *comparison)
{
    if (!comparison)
        return;
    g_ptr_array_unref(comparison->ops);
    counter_changes_deinit(&comparison->counters);
    findings_deinit(&comparison->findings);
    aggregate_destroy(comparison->aggregate);
    aliases_deinit(&comparison->aliases);
    g_ptr_array_unref(comparison->moves);
    outcome_deinit(&comparison->outcome);
    outcome_deinit(&comparison->control);
    FOR_EACH_SIDE (side)
        overview_deinit(&comparison->sides[side]);
    g_ptr_array_unref(comparison->warnings);
    g_free(comparison);
}

bool comparison_has_move(const struct comparison *comparison, const char *function)
{
    FOR_EACH (struct move, move, comparison->moves)
        if (move->kind == MOVE_RENAMED && move->to == function)
            return true;
    return g_hash_table_contains(comparison->aliases.names[SIDE_A], function) ||
           g_hash_table_contains(comparison->aliases.names[SIDE_B], function);
}
