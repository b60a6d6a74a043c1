#include "experiment/schedule.h"

#include "base/clock.h"
#include "base/each.h"
#include "experiment/load.h"
#include "experiment/runner.h"
#include "experiment/workspace.h"
#include "stats/sizing.h"

#include <math.h>

#define DEFAULT_BUDGET_SECONDS 60.0

/* Of a time limit: the rest is for runs that turn out slower than the first ones. */
#define PLANNED_SHARE 0.85

struct schedule {
    struct runner runner;
    const struct plan *plan;
    const struct compare_options *options;
    double started;
    double seconds_per_kind; /* of one launch of each side; NAN until known */
};

static double seconds_per_pair(const struct schedule *schedule)
{
    return schedule->seconds_per_kind * (1 + schedule->runner.can_record + schedule->plan->control);
}

static double affordable_pairs(const struct schedule *schedule, unsigned pilot_pairs)
{
    double limit = schedule->plan->time_limit;
    double budget = isfinite(limit) ? PLANNED_SHARE * limit : DEFAULT_BUDGET_SECONDS;
    double spent = clock_seconds() - schedule->started + pilot_pairs * schedule->seconds_per_kind;
    return (budget - spent) / seconds_per_pair(schedule);
}

static struct saved_experiment *create_scratch(const struct schedule *schedule)
{
    g_autofree char *directory = workspace_warmup_directory(schedule->plan->directory);
    return saved_experiment_create(directory);
}

/* The first is profiled, which shows what kind of launch the outcome needs. */
static bool warm_up(struct schedule *schedule, GError **error)
{
    struct runner *runner = &schedule->runner;
    g_autoptr(SavedExperiment) scratch = create_scratch(schedule);
    unsigned count = MAX(schedule->plan->warmups, schedule->plan->pairs ? 0 : 1);
    runner_begin_stage(runner, "Warm-up", count, NAN);
    for (unsigned i = 0; i < count; i++) {
        enum pair_kind kind = i == 0 && runner->can_record ? PAIR_PROFILED : PAIR_OUTCOME;
        if (!runner_add_pair(runner, scratch, 1U << kind, error))
            return false;
    }
    schedule->seconds_per_kind = runner->seconds_per_pair;
    return true;
}

static unsigned pairs_from_pilot(const struct schedule *schedule, const struct experiment *pilot)
{
    const GPtrArray *sides[SIDE_COUNT] = {pilot->a, pilot->b};
    FOR_EACH_SIDE (side) {
        FOR_EACH (struct run, run, sides[side])
            if (!isnan(schedule->options->work[side]))
                run->work = schedule->options->work[side];
    }
    struct outcome outcome;
    outcome_init(&outcome, pilot->a, pilot->b, true, basis_choose(pilot->a, pilot->b, false),
                 &schedule->options->comparison.outcome);
    unsigned pairs = sizing_pairs(&outcome, affordable_pairs(schedule, 0));
    outcome_deinit(&outcome);
    return pairs;
}

static bool choose_pairs(struct schedule *schedule, unsigned *pairs, GError **error)
{
    if (affordable_pairs(schedule, SIZING_PILOT_PAIRS) <= SIZING_LEAST_PAIRS) {
        *pairs = SIZING_LEAST_PAIRS; /* whatever a pilot might show */
        return true;
    }
    g_autoptr(SavedExperiment) scratch = create_scratch(schedule);
    runner_begin_stage(&schedule->runner, "Pilot pair", SIZING_PILOT_PAIRS,
                       schedule->seconds_per_kind);
    for (unsigned i = 0; i < SIZING_PILOT_PAIRS; i++)
        if (!runner_add_pair(&schedule->runner, scratch, 1U << PAIR_OUTCOME, error))
            return false;
    schedule->seconds_per_kind = schedule->runner.seconds_per_pair;
    g_autoptr(Experiment) pilot =
        experiment_load_outcomes(scratch, schedule->plan->arguments, error);
    if (pilot)
        *pairs = pairs_from_pilot(schedule, pilot);
    return pilot;
}

static bool run_stages(struct schedule *schedule, struct saved_experiment *saved, GError **error)
{
    saved->planned_pairs = schedule->plan->pairs;
    if (!warm_up(schedule, error) ||
        (!saved->planned_pairs && !choose_pairs(schedule, &saved->planned_pairs, error)))
        return false;
    unsigned kinds = 1U << PAIR_OUTCOME | 1U << PAIR_PROFILED |
                     (schedule->plan->control ? 1U << PAIR_CONTROL : 0);
    runner_begin_stage(&schedule->runner, "Pair", saved->planned_pairs, seconds_per_pair(schedule));
    while (saved->pairs->len < saved->planned_pairs)
        if (!runner_add_pair(&schedule->runner, saved, kinds, error) ||
            !saved_experiment_write(saved, error))
            return false;
    return true;
}

bool schedule_run(struct saved_experiment *saved, const struct plan *plan,
                  const struct compare_options *options, int *halt_signal, GError **error)
{
    struct schedule schedule = {.plan = plan, .options = options, .started = clock_seconds()};
    if (!runner_init(&schedule.runner, plan, options->comparison.outcome.metric.op, saved->warnings,
                     error))
        return false;
    bool finished = run_stages(&schedule, saved, error);
    *halt_signal = schedule.runner.launcher.supervisor.halt_signal;
    runner_deinit(&schedule.runner);
    return finished || !*error;
}
