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
    double whole = runner->pairs * runner->seconds_a_pair;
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
    g_autofree char *agent = agent_path_find(error);
    *runner = (struct runner){
        .plan = plan,
        .bench = {.supervisor = {.tick = show_progress, .tick_data = runner},
                  .environment = plan->environment,
                  .agent = name_intern_raw(agent),
                  .work_pattern = plan->work_pattern,
                  .timeout = plan->timeout},
        .warnings = warnings,
        .op = op,
        .can_record = true,
        .needs_ops = op != NULL,
        .progress = progress_open(),
    };
    runner->bench.supervisor.deadline = clock_seconds() + plan->time_limit;
    git_state_read(&runner->bench.notes);
    return agent && probe_commands(runner, error) &&
           supervisor_init(&runner->bench.supervisor, error);
}

void runner_deinit(struct runner *runner)
{
    progress_clear(&runner->progress);
    supervisor_deinit(&runner->bench.supervisor);
}

void runner_begin_stage(struct runner *runner, const char *stage, unsigned pairs,
                        double seconds_a_pair)
{
    runner->stage = stage;
    runner->pair = 0;
    runner->pairs = pairs;
    runner->stage_started = clock_seconds();
    runner->seconds_a_pair = seconds_a_pair;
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
    g_autofree char *relative = role_directory(experiment_directory, role);
    g_autofree char *directory = planned_run_absolute(relative);
    if (trial.kind != TRIAL_BARE) {
        if (!planned_run_init(&trial.run, directory, error))
            return false;
        launch->run = name_printf("%016" PRIx64, trial.run.id);
    }
    show_progress(runner);
    if (!trial_run(&trial, &runner->bench, error))
        return false;
    *launch = (struct saved_launch){trial.started, trial.elapsed, trial.work, launch->run};
    return !role_is_profiled(role) || runner->probed || probe_recording(runner, &trial, error);
}

/* The order is drawn for every other pair and reversed for the next, so that neither side has
 * the luck of going first more often. */
static bool launch_couple(struct runner *runner, const char *directory, enum couple couple,
                          struct saved_pair *pair, GError **error)
{
    bool *b_first = &runner->b_first[couple];
    *b_first = runner->pair % 2 ? !*b_first : g_random_boolean();
    enum pair_role first = 2 * couple + *b_first, second = 2 * couple + !*b_first;
    return launch_role(runner, directory, first, &pair->launches[first], error) &&
           launch_role(runner, directory, second, &pair->launches[second], error);
}

/* The couples take turns to lead, so that the agent's cost is not mixed up with their order.
 * Profiles lead the first pair: they may show how its outcome must be measured. */
static bool launch_pair(struct runner *runner, const char *directory, unsigned couples,
                        struct saved_pair *pair, GError **error)
{
    for (unsigned turn = 0; turn < COUPLE_COUNT; turn++) {
        unsigned place = runner->pair % 2 ? COUPLE_COUNT - 1 - turn : turn;
        enum couple couple = (COUPLE_PROFILED + place) % COUPLE_COUNT;
        if (!(couples & 1U << couple) || (couple == COUPLE_PROFILED && !runner->can_record))
            continue;
        if (!launch_couple(runner, directory, couple, pair, error))
            return false;
        runner->probed |= couple == COUPLE_PROFILED;
    }
    if (!runner->can_record)
        pair->launches[ROLE_PROFILED_A] = pair->launches[ROLE_PROFILED_B] =
            (struct saved_launch){0};
    return true;
}

bool runner_add_pair(struct runner *runner, struct saved_experiment *saved, unsigned couples,
                     GError **error)
{
    struct saved_pair pair = {0};
    if (!launch_pair(runner, saved->directory, couples, &pair, error)) {
        workspace_set_aside(saved->directory, &pair);
        return false;
    }
    g_array_append_val(saved->pairs, pair);
    runner->seconds_a_pair = (clock_seconds() - runner->stage_started) / ++runner->pair;
    return true;
}
