#include "launch/step.h"

#include "base/clock.h"
#include "base/format.h"
#include "base/name.h"

#include <string.h>
#include <sys/wait.h>

enum {
    EXIT_CANNOT_RUN = 126 /* from here on, a shell's status says that the program did not finish */
};

void step_deinit(struct step *step)
{
    g_clear_pointer(&step->job, job_destroy);
}

bool step_start(struct step *step, struct supervisor *supervisor, const struct launchable *command,
                struct output_patterns patterns, const struct counted_event *events, GError **error)
{
    step->job = job_start(supervisor, command, patterns, events, error);
    if (!step->job)
        g_prefix_error(error, "%s: ", step->role);
    return step->job != NULL;
}

bool step_fail(const struct step *step, const char *what, GError **error)
{
    g_autofree char *output = capture_describe(&step->job->output);
    return fail(error, "%s %s%s: %s\n%s%s", step->role, what,
                step->is_recorded ? " (in a recorded run)" : "", step->text,
                step->input ? name_printf("The input was: %s\n", step->input) : "", output);
}

bool step_check(const struct step *step, GError **error)
{
    int status = step->job->wait_status;
    if (status == 0 || (step->may_fail && child_exit_status(status) < EXIT_CANNOT_RUN))
        return true;
    const char *what = WIFSIGNALED(status)
                           ? name_printf("was killed by signal %d, %s", WTERMSIG(status),
                                         strsignal(WTERMSIG(status)))
                           : name_printf("exited with status %d", WEXITSTATUS(status));
    return step_fail(step, what, error);
}

bool step_await(const struct step *step, const struct step *server, double until)
{
    while (!step->job->ended && clock_seconds() < until)
        if (!supervisor_pause(step->job->supervisor, until) ||
            (server && server->job->wait_status != 0))
            return false;
    return true;
}

bool step_finish(const struct step *step, const struct step *server, double timeout, GError **error)
{
    bool awaited = step_await(step, server, step->job->started + timeout);
    if ((server && !step_check(server, error)) || !awaited)
        return false;
    if (!step->job->ended)
        return step_fail(
            step, name_printf("still ran after the --timeout of %s", format_duration(timeout)),
            error);
    return step_check(step, error);
}
