#include "experiment/runner.h"

#include "base/clock.h"
#include "base/name.h"
#include "experiment/probe.h"
#include "experiment/workspace.h"
#include "launch/agent_path.h"
#include "launch/git_state.h"

#include <inttypes.h>
#include <math.h>

static void show_progress(void *data)
{
    const struct runner *runner = data;
    double spent = clock_seconds() - runner->stage_started;
    double whole = runner->pairs * runner->seconds_per_pair;
    double share = (double)runner->pair / runner->pairs;
    if (!isnan(whole))
        share = fmin(spent / whole, (runner->pair + 1.0) / runner->pairs);
    g_autofree char *activity =
        g_strdup_printf("%s %u of %u", runner->stage, runner->pair + 1, runner->pairs);
    progress_show(&runner->progress, activity, share, whole - spent);
}

bool runner_init(struct runner *runner, const struct plan *plan, const char *op,
                 GPtrArray *warnings, GError **error)
{
    *runner = (struct runner){
        .plan = plan,
        .launcher = {.supervisor = {.tick = show_progress, .tick_data = runner},
                     .environment = plan->environment,
                     .agent = agent_path_find(error),
                     .work_pattern = plan->work_pattern,
                     .timeout = plan->timeout},
        .warnings = warnings,
        .op = op,
        .can_record = true,
        .needs_ops = op != NULL,
        .progress = progress_open(),
    };
    runner->launcher.supervisor.deadline = clock_seconds() + plan->time_limit;
    git_state_read(&runner->launcher.notes);
    return runner->launcher.agent && probe_commands(runner, error) &&
           supervisor_init(&runner->launcher.supervisor, error);
}

void runner_deinit(struct runner *runner)
{
    progress_clear(&runner->progress);
    supervisor_deinit(&runner->launcher.supervisor);
}

void runner_begin_stage(struct runner *runner, const char *stage, unsigned pairs,
                        double seconds_per_pair)
{
    runner->stage = stage;
    runner->pair = 0;
    runner->pairs = pairs;
    runner->stage_started = clock_seconds();
    runner->seconds_per_pair = seconds_per_pair;
}

/* A recording is noted in `launch` even if the launch fails, so that it can be set aside. */
static bool launch_role(struct runner *runner, const char *experiment_directory,
                        enum pair_role role, struct saved_launch *launch, GError **error)
{
    struct trial trial = {
        .side = role_runs_b(role) ? &runner->plan->b : &runner->plan->a,
        .input = plan_input(runner->plan, runner->pair),
        .kind = runner->needs_ops ? TRIAL_OPS : TRIAL_BARE,
    };
    if (role_is_profiled(role))
        trial.kind = TRIAL_PROFILED;
    g_autofree char *directory = role_directory(experiment_directory, role);
    if (trial.kind != TRIAL_BARE) {
        if (!planned_run_init(&trial.run, directory, error))
            return false;
        launch->run = name_printf("%016" PRIx64, trial.run.id);
    }
    show_progress(runner);
    if (!trial_run(&trial, &runner->launcher, error))
        return false;
    *launch = (struct saved_launch){trial.started, trial.elapsed, trial.work, launch->run};
    return !role_is_profiled(role) || runner->probed || probe_recording(runner, &trial, error);
}

/* The order is drawn for every other pair and reversed for the next, so that neither side
 * goes first more often. */
static bool launch_both(struct runner *runner, const char *directory, enum pair_kind kind,
                        struct saved_pair *pair, GError **error)
{
    bool *b_first = &runner->b_first[kind];
    *b_first = runner->pair % 2 ? !*b_first : g_random_boolean();
    enum pair_role first = 2 * kind + *b_first, second = 2 * kind + !*b_first;
    return launch_role(runner, directory, first, &pair->launches[first], error) &&
           launch_role(runner, directory, second, &pair->launches[second], error);
}

/* The kinds take turns to go first, so that the agent's cost is not mixed up with their order.
 * Profiles go first in the first pair: they may show how its outcome must be measured. */
static bool launch_pair(struct runner *runner, const char *directory, unsigned kinds,
                        struct saved_pair *pair, GError **error)
{
    for (unsigned turn = 0; turn < PAIR_KINDS; turn++) {
        unsigned place = runner->pair % 2 ? PAIR_KINDS - 1 - turn : turn;
        enum pair_kind kind = (PAIR_PROFILED + place) % PAIR_KINDS;
        if (!(kinds & 1U << kind) || (kind == PAIR_PROFILED && !runner->can_record))
            continue;
        if (!launch_both(runner, directory, kind, pair, error))
            return false;
        runner->probed |= kind == PAIR_PROFILED;
    }
    if (!runner->can_record)
        pair->launches[ROLE_PROFILED_A] = pair->launches[ROLE_PROFILED_B] =
            (struct saved_launch){0};
    return true;
}

bool runner_add_pair(struct runner *runner, struct saved_experiment *saved, unsigned kinds,
                     GError **error)
{
    struct saved_pair pair = {0};
    if (!launch_pair(runner, saved->directory, kinds, &pair, error)) {
        workspace_set_aside(saved->directory, &pair);
        return false;
    }
    g_array_append_val(saved->pairs, pair);
    runner->seconds_per_pair = (clock_seconds() - runner->stage_started) / ++runner->pair;
    return true;
}
