#include "experiment/probe.h"

#include "input/input.h"
#include "launch/obstacle.h"
#include "launch/settings.h"

#include <math.h>
#include <string.h>

static bool give_up_profiles(struct runner *runner, const struct side *side, GError **error)
{
    if (runner->needs_ops)
        return fail(error,
                    "the outcome comes from shiftprof.h, but the agent cannot record %s. To see "
                    "why: shiftprof record -- %s",
                    side->name, side->command);
    runner->can_record = false;
    warnings_add(runner->warnings, "not_recorded",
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

static bool probe_command(struct runner *runner, const struct side *side, GError **error)
{
    g_auto(Launchable) command;
    launchable_init(&command, side->command, plan_input(runner->plan, 0),
                    runner->plan->environment);
    if (replaces_preload(&command))
        warnings_add(runner->warnings, "not_recorded",
                     "LD_PRELOAD is replaced in %s, so the agent misses what runs under it. Write "
                     "LD_PRELOAD=\"$LD_PRELOAD:library\".",
                     side->name);
    struct obstacle obstacle = obstacle_find(command.program, command.environment);
    if (obstacle.message)
        warnings_add(runner->warnings, "not_recorded", "%s", obstacle.message);
    return settings_check(command.environment, error) &&
           (!obstacle.forbids_preload || give_up_profiles(runner, side, error));
}

bool probe_commands(struct runner *runner, GError **error)
{
    return probe_command(runner, &runner->plan->a, error) &&
           probe_command(runner, &runner->plan->b, error);
}

static bool counts_its_work(const struct planned_run *run)
{
    g_autoptr(Profile) profile =
        input_load(run->directory, &(struct input_options){.merge = true}, NULL);
    if (!profile)
        return false;
    const struct run *newest = profile->runs->pdata[profile->runs->len - 1];
    return !isnan(newest->work);
}

bool probe_recording(struct runner *runner, const struct trial *trial, GError **error)
{
    if (!runner->can_record || !planned_run_has_dump(&trial->run))
        return give_up_profiles(runner, trial->side, error);
    bool work_is_given =
        runner->plan->work_pattern || arguments_has(runner->plan->arguments, "work");
    bool marks_its_region = !trial->side->load && planned_run_has_region(&trial->run);
    runner->needs_ops |= marks_its_region || (!work_is_given && counts_its_work(&trial->run));
    return true;
}
