#include "experiment/schedule.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/name.h"
#include "classify/activity.h"
#include "experiment/load.h"
#include "experiment/probe.h"
#include "experiment/workspace.h"
#include "launch/git_state.h"
#include "stats/sizing.h"

#include <linux/perf_event.h>
#include <math.h>

/* Enough to name a small function in a minute, at a few percent of the profiled launches' time. */
#define FINE_HZ "2000"

/* The profiles come first, since the first of them may show how the outcome must be measured. */
enum {
    PROFILES,
    OUTCOMES,
    CONTROLS,
    MOST_CONTRASTS
};

enum {
    DUET_PROBES = 3, /* a busy machine can make one launch look as if it waited */
    VOID_PAIRS = 2,  /* of an experiment that is already known to give no verdict */
    SAVES_PER_DOUBLING = 16,
};

struct schedule {
    struct runner runner;
    struct plan *plan;
    const struct compare_options *options;
    struct contrast contrasts[MOST_CONTRASTS];
    double started;
    double seconds_per_contrast; /* NAN until known */
};

static bool build_sides(struct schedule *schedule, const struct checkout *checkout, GError **error)
{
    struct runner *runner = &schedule->runner;
    struct side_commands *sides[] = {&schedule->plan->a, &schedule->plan->b};
    for (unsigned side = 0; side < G_N_ELEMENTS(sides); side++) {
        if (schedule->plan->revisions) {
            runner_begin_stage(runner, name_printf("Building %s", checkout->names[side]), 0, NAN);
            runner->launcher.environment = checkout->environment;
            if (!checkout_build(checkout, side, sides[side], &runner->launcher.supervisor, error))
                return false;
        }
        git_state_read(&sides[side]->notes, sides[side]->directory);
    }
    return true;
}

static double seconds_per_pair(const struct schedule *schedule)
{
    return schedule->seconds_per_contrast *
           (1 + schedule->runner.can_record + schedule->plan->control);
}

static double affordable_pairs(const struct schedule *schedule, unsigned pilot_pairs)
{
    double spent =
        clock_seconds() - schedule->started + pilot_pairs * schedule->seconds_per_contrast;
    return (plan_budget(schedule->plan) - spent) / seconds_per_pair(schedule);
}

static struct saved_experiment *create_scratch(const struct schedule *schedule)
{
    g_autofree char *directory = workspace_warmup_directory(schedule->plan->directory);
    return saved_experiment_create(directory);
}

/* Profiled until that has shown what kind of launch the outcome needs. */
static bool add_warm_up_pair(struct schedule *schedule, struct saved_experiment *scratch,
                             GError **error)
{
    struct runner *runner = &schedule->runner;
    unsigned contrast = !runner->probed && runner->can_record ? PROFILES : OUTCOMES;
    return runner_add_pair(runner, scratch, &schedule->contrasts[contrast], 1, error);
}

/* For commands that cannot be recorded. */
static bool launches_suit_duet(const GArray *pair)
{
    bool suit = pair->len > 0;
    FOR_EACH_ITEM (struct saved_launch, launch, pair) {
        g_autoptr(Run) run = launch_as_run(launch);
        suit &= run_is_paced_by_one_cpu(run);
    }
    return suit;
}

static bool probe_for_duet(struct schedule *schedule, struct saved_experiment *scratch,
                           GError **error)
{
    struct runner *runner = &schedule->runner;
    for (unsigned i = 0; i < DUET_PROBES && !runner->suits_duet; i++) {
        runner_begin_stage(runner, "Each side alone", 0, NAN);
        runner->probed = false;
        if (!add_warm_up_pair(schedule, scratch, error))
            return false;
        if (!runner->can_record)
            runner->suits_duet = launches_suit_duet(scratch->pairs->pdata[scratch->pairs->len - 1]);
    }
    if (!runner->suits_duet)
        warnings_add(runner->warnings, WARNING_NOT_FOR_DUET,
                     "Waiting, or several threads at once, set the pace of these commands, and a "
                     "duet measures only CPU time. Run ab again without --duet.");
    runner->as_duet = true;
    return true;
}

static bool warm_up(struct schedule *schedule, GError **error)
{
    struct runner *runner = &schedule->runner;
    const struct plan *plan = schedule->plan;
    g_autoptr(SavedExperiment) scratch = create_scratch(schedule);
    if (plan->duet && !probe_for_duet(schedule, scratch, error))
        return false;
    unsigned count = MAX(plan->warmups, plan->pairs ? 0 : 1);
    runner_begin_stage(runner, "Warm-up", count, NAN);
    for (unsigned i = 0; i < count; i++)
        if (!add_warm_up_pair(schedule, scratch, error))
            return false;
    schedule->seconds_per_contrast = runner->seconds_per_pair;
    return true;
}

/* A sample delays its thread, which moves the waiting at a lock or between a server and its load.
 */
static void choose_sample_rate(struct runner *runner)
{
    if (runner->probed && !runner->waits_for_locks && !runner->plan->a.load &&
        !runner->has_own_hz &&
        !event_counters_refusal(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK))
        runner->hz = FINE_HZ;
}

static unsigned pairs_from_pilot(const struct schedule *schedule, const struct experiment *pilot)
{
    const GPtrArray *sides[SIDE_COUNT] = {pilot->a, pilot->b};
    FOR_EACH_SIDE (side) {
        FOR_EACH (struct run, run, sides[side])
            if (!isnan(schedule->options->work[side]))
                run->work = schedule->options->work[side];
    }
    struct outcome_rules rules = compare_options_rules(schedule->options, pilot->a, pilot->b);
    struct outcome outcome;
    outcome_init(&outcome, pilot->a, pilot->b, true, basis_choose(pilot->a, pilot->b, false),
                 &rules);
    unsigned pairs = sizing_pairs(&outcome, affordable_pairs(schedule, 0));
    outcome_deinit(&outcome);
    return pairs;
}

static bool run_pilot(struct schedule *schedule, unsigned *pairs, GError **error)
{
    g_autoptr(SavedExperiment) scratch = create_scratch(schedule);
    runner_begin_stage(&schedule->runner, "Pilot pair", SIZING_PILOT_PAIRS,
                       schedule->seconds_per_contrast);
    for (unsigned i = 0; i < SIZING_PILOT_PAIRS; i++)
        if (!runner_add_pair(&schedule->runner, scratch, &schedule->contrasts[OUTCOMES], 1, error))
            return false;
    schedule->seconds_per_contrast = schedule->runner.seconds_per_pair;
    g_autoptr(Experiment) pilot =
        experiment_load_outcomes(scratch, schedule->plan->arguments, error);
    if (pilot)
        *pairs = pairs_from_pilot(schedule, pilot);
    return pilot;
}

static bool choose_pairs(struct schedule *schedule, unsigned *pairs, GError **error)
{
    if (warnings_have_level(schedule->runner.warnings, LEVEL_VOID))
        *pairs = VOID_PAIRS;
    else if (schedule->plan
                 ->duet) /* its outcome settles at once, but small findings need samples */
        *pairs = sizing_all_pairs(affordable_pairs(schedule, 0));
    else if (affordable_pairs(schedule, SIZING_PILOT_PAIRS) <= SIZING_LEAST_PAIRS)
        *pairs = SIZING_LEAST_PAIRS; /* whatever a pilot might show */
    else
        return run_pilot(schedule, pairs, error);
    return true;
}

/* The whole file is written each time, so a long experiment is saved less and less often. */
static bool run_pairs(struct schedule *schedule, struct saved_experiment *saved, GError **error)
{
    runner_begin_stage(&schedule->runner, "Pair", saved->planned_pairs, seconds_per_pair(schedule));
    unsigned contrasts = schedule->plan->control ? MOST_CONTRASTS : CONTROLS, written = 0;
    bool done = true;
    while (done && saved->pairs->len < saved->planned_pairs) {
        done = runner_add_pair(&schedule->runner, saved, schedule->contrasts, contrasts, error);
        if (done && saved->pairs->len > written + written / SAVES_PER_DOUBLING) {
            written = saved->pairs->len;
            done = saved_experiment_write(saved, error);
        }
    }
    return (saved->pairs->len == written || saved_experiment_write(saved, *error ? NULL : error)) &&
           done;
}

static bool run_stages(struct schedule *schedule, struct saved_experiment *saved,
                       const struct checkout *checkout, GError **error)
{
    struct runner *runner = &schedule->runner;
    if (!build_sides(schedule, checkout, error))
        return false;
    schedule->started = clock_seconds();
    runner->launcher.supervisor.deadline = schedule->started + schedule->plan->time_limit;
    saved->planned_pairs = schedule->plan->pairs;
    if (!probe_commands(runner, error) || !warm_up(schedule, error) ||
        (!saved->planned_pairs && !choose_pairs(schedule, &saved->planned_pairs, error)))
        return false;
    choose_sample_rate(runner);
    return run_pairs(schedule, saved, error);
}

bool schedule_run(struct saved_experiment *saved, struct plan *plan,
                  const struct checkout *checkout, const struct compare_options *options,
                  int *halt_signal, GError **error)
{
    struct schedule schedule = {
        .plan = plan,
        .options = options,
        .contrasts = {[PROFILES] = {profiled_variants, {&plan->a, &plan->b}, .is_profiled = true},
                      [OUTCOMES] = {outcome_variants, {&plan->a, &plan->b}, .is_profiled = false},
                      [CONTROLS] = {control_variants, {&plan->a, &plan->a}, .is_profiled = false}},
    };
    if (!runner_init(&schedule.runner, plan, options->comparison.outcome.metric, saved->warnings,
                     error))
        return false;
    bool finished = run_stages(&schedule, saved, checkout, error);
    *halt_signal = schedule.runner.launcher.supervisor.halt_signal;
    runner_deinit(&schedule.runner);
    return finished || !*error;
}
