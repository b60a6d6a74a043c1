#include "analysis/comparison.h"

#include "analysis/fairness.h"
#include "base/each.h"

#include <math.h>

static const GPtrArray *outcome_runs(const struct comparison *comparison, enum side side)
{
    const struct experiment *experiment = comparison->experiment;
    if (!experiment)
        return comparison->sides[side].profile->runs;
    return side == SIDE_A ? experiment->a : experiment->b;
}

static enum basis choose_basis(const GPtrArray *a, const GPtrArray *b, bool per_second)
{
    if (per_second && basis_suits(BASIS_PER_SECOND, a) && basis_suits(BASIS_PER_SECOND, b))
        return BASIS_PER_SECOND;
    return basis_suits(BASIS_PER_WORK, a) && basis_suits(BASIS_PER_WORK, b) ? BASIS_PER_WORK
                                                                            : BASIS_PER_RUN;
}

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
    bool changed = outcome->verdict == VERDICT_FASTER || outcome->verdict == VERDICT_SLOWER;
    if (changed && fabs(log1p(outcome->change)) <= fabs(log1p(control->change)))
        outcome->verdict = VERDICT_INCONCLUSIVE;
}

static void measure_outcomes(struct comparison *comparison,
                             const struct comparison_options *options)
{
    static const GPtrArray none;
    const struct experiment *experiment = comparison->experiment;
    const GPtrArray *a = outcome_runs(comparison, SIDE_A), *b = outcome_runs(comparison, SIDE_B);
    enum basis basis = experiment ? choose_basis(a, b, false) : comparison->basis;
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
    for (enum side side = 0; side < SIDE_COUNT; side++)
        change->latency[side] = latencies_lookup(comparison->sides[side].latencies, op);
    for (enum statistic statistic = 0; statistic < STATISTIC_COUNT; statistic++) {
        rules.metric = (struct metric){op, statistic};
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

static double amdahl_change(const struct comparison *comparison)
{
    double saved = 0;
    FOR_EACH (struct finding, finding, comparison->findings.shrank) {
        enum state state = finding->spot.place.state;
        bool is_work = state == STATE_CPU || state == STATE_ALLOCATOR || state == STATE_FSYNC ||
                       (state == STATE_IO && !finding->spot.passive);
        saved -= is_work ? finding->spot.change : 0;
    }
    const struct overview *before = &comparison->sides[SIDE_A];
    bool applies = saved > comparison->findings.saved / 2 &&
                   comparison->basis != BASIS_PER_SECOND && !before->profile->partial &&
                   profile_is_recording(before->profile);
    return applies ? limit_amdahl_change(before->limit, saved * before->divisor) : NAN;
}

static enum state most_changed_state(const struct overview *a, const struct overview *b)
{
    enum state most = STATE_CPU;
    for (enum state state = 0; state < STATE_COUNT; state++)
        if (state != STATE_WAIT && state != STATE_IDLE &&
            fabs(b->ledger[state] - a->ledger[state]) > fabs(b->ledger[most] - a->ledger[most]))
            most = state;
    return most;
}

static double agent_time(const struct account *account, enum side side)
{
    double seconds = 0;
    FOR_EACH (struct entry, entry, account->entries)
        seconds += entry_is_agent(entry) ? entry->amount[side].weight : 0;
    return seconds;
}

static void explain(struct comparison *comparison)
{
    const struct overview *a = &comparison->sides[SIDE_A], *b = &comparison->sides[SIDE_B];
    comparison->moves = g_ptr_array_new_with_free_func(g_free);
    comparison->account = moves_reconcile(a, b, comparison->moves, comparison->warnings);
    bool b_queued_more = b->ledger[STATE_RUNQUEUE] > a->ledger[STATE_RUNQUEUE];
    struct findings_rules rules = {
        .paired = comparison->paired,
        .counts_runqueue = overview_fills_its_cpus(b_queued_more ? b : a),
        .moves = comparison->moves,
    };
    if (!rules.counts_runqueue)
        rules.interference = b->ledger[STATE_RUNQUEUE] - a->ledger[STATE_RUNQUEUE];
    findings_init(&comparison->findings, comparison->account, &rules);
    comparison->amdahl_change = amdahl_change(comparison);
    comparison->most_changed = most_changed_state(a, b);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        comparison->allocator[side] = allocator_use_of(comparison->account, side);
        comparison->agent_time[side] = agent_time(comparison->account, side);
    }
}

struct comparison *comparison_create(const struct profile *a, const struct profile *b,
                                     const struct experiment *experiment,
                                     const struct comparison_options *options)
{
    struct comparison *comparison = g_new0(struct comparison, 1);
    comparison->experiment = experiment;
    comparison->unit = a->unit;
    comparison->warnings = warnings_create();
    comparison->basis = choose_basis(a->runs, b->runs, false);
    if (options->per_second || ((a->ranged || b->ranged) && comparison->basis == BASIS_PER_RUN))
        comparison->basis = choose_basis(a->runs, b->runs, true);
    comparison->paired = experiment ? experiment->interleaved && a->runs->len == b->runs->len
                                    : were_interleaved(a->runs, b->runs);
    overview_init(&comparison->sides[SIDE_A], a, comparison->basis);
    overview_init(&comparison->sides[SIDE_B], b, comparison->basis);

    measure_outcomes(comparison, options);
    explain(comparison);
    compare_ops(comparison, &options->outcome);
    fairness_warn(comparison, comparison->warnings);
    return comparison;
}

void comparison_destroy(struct comparison *comparison)
{
    if (!comparison)
        return;
    g_ptr_array_unref(comparison->ops);
    findings_deinit(&comparison->findings);
    account_destroy(comparison->account);
    g_ptr_array_unref(comparison->moves);
    outcome_deinit(&comparison->outcome);
    outcome_deinit(&comparison->control);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        overview_deinit(&comparison->sides[side]);
    g_ptr_array_unref(comparison->warnings);
    g_free(comparison);
}
