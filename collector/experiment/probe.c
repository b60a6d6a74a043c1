#include "experiment/probe.h"

#include "base/each.h"
#include "classify/activity.h"
#include "input/input.h"
#include "launch/obstacle.h"
#include "launch/settings.h"

#include <math.h>
#include <string.h>

static bool give_up_profiles(struct runner *runner, const struct side_commands *side,
                             GError **error)
{
    if (runner->needs_agent)
        return fail(error,
                    "only the agent can measure this outcome, but it cannot record %s. To see "
                    "why: shiftprof record -- %s",
                    side->name, side->command);
    runner->can_record = false;
    warnings_add(runner->warnings, WARNING_NOT_RECORDED,
                 "The agent could not record %s, so the outcome comes with no explanation.",
                 side->name);
    return true;
}

/* A leading LD_PRELOAD=... of a simple command is not among its words: it joins the agent. */
static bool replaces_preload(const struct launchable *command)
{
    for (char **word = command->words; *word; word++)
        if (strstr(*word, "LD_PRELOAD=") && !strstr(*word, "$LD_PRELOAD") &&
            !strstr(*word, "${LD_PRELOAD"))
            return true;
    return false;
}

static bool probe_command(struct runner *runner, const struct side_commands *side, GError **error)
{
    g_auto(Launchable) command;
    launchable_init(&command, side->command, plan_input(runner->plan, 0),
                    runner->launcher.environment, side->directory);
    if (replaces_preload(&command))
        warnings_add(runner->warnings, WARNING_NOT_RECORDED,
                     "LD_PRELOAD is replaced in %s, so the agent misses what runs under it. Write "
                     "LD_PRELOAD=\"$LD_PRELOAD:library\".",
                     side->name);
    runner->has_own_hz |= g_environ_getenv(command.environment, "SHIFTPROF_HZ") != NULL;
    struct obstacle obstacle = obstacle_find(command.program, command.environment);
    if (obstacle.message)
        warnings_add(runner->warnings, WARNING_NOT_RECORDED, "%s", obstacle.message);
    return settings_check(command.environment, error) &&
           (!obstacle.forbids_preload || give_up_profiles(runner, side, error));
}

bool probe_commands(struct runner *runner, GError **error)
{
    struct event_counters instructions = {
        .cause = event_counters_refusal(hardware_events->type, hardware_events->config)};
    if (runner->metric.kind == METRIC_INSTRUCTIONS && instructions.cause)
        return fail(error,
                    "instructions cannot be counted, because %s. Try --duet, or --metric cpu.",
                    event_counters_why_not(&instructions));
    return probe_command(runner, &runner->plan->a, error) &&
           probe_command(runner, &runner->plan->b, error);
}

static bool check_op(const struct run *run, const char *wanted, const struct side_commands *side,
                     GError **error)
{
    FOR_EACH (struct op, op, run->ops)
        if (op->name == wanted)
            return true;
    if (!run->ops->len)
        return fail(error, "--metric needs the op '%s', but %s marks no ops with shiftprof.h.",
                    wanted, side->name);
    const struct op *example = run->ops->pdata[0];
    return fail(error, "--metric needs the op '%s', but %s has only others, such as '%s'.", wanted,
                side->name, example->name);
}

static bool probe_recording(struct runner *runner, const struct trial *trial, GError **error)
{
    if (!planned_run_has_dump(&trial->run))
        return give_up_profiles(runner, trial->side, error);
    g_autoptr(Profile) profile =
        input_load(trial->run.directory, &(struct input_options){.merge = true}, error);
    if (!profile)
        return false;
    const struct run *run = profile->runs->pdata[profile->runs->len - 1];
    bool work_is_given =
        runner->plan->patterns.work || arguments_has(runner->plan->arguments, "work");
    bool counts_its_work = !work_is_given && !isnan(run->work);
    struct run_file shared = run_file_read(trial->run.directory, trial->run.id);
    bool marks_its_region = !trial->side->load && (shared.region_begin_ns || shared.region_end_ns);
    runner->needs_agent |= counts_its_work || marks_its_region;
    if (runner->needs_agent && !runner->can_record)
        return fail(
            error,
            "%s uses shiftprof.h for its outcome, but the agent cannot record the other command.",
            trial->side->name);
    runner->waits_for_locks |= run_waits_for_locks(run);
    runner->suits_duet &= run_is_paced_by_one_cpu(run);
    return !runner->metric.op || check_op(run, runner->metric.op, trial->side, error);
}

bool probe_recordings(struct runner *runner, const struct trial trials[2], GError **error)
{
    runner->probed = runner->suits_duet = true;
    return probe_recording(runner, &trials[0], error) && probe_recording(runner, &trials[1], error);
}
