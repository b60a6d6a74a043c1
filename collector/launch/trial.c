#include "launch/trial.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "launch/process_tree.h"

#include <math.h>
#include <string.h>
#include <sys/wait.h>

#define READY_INTERVAL_SECONDS 0.02
#define DEFAULT_READY_SECONDS 60.0

/* One of a trial's commands, once started. */
struct step {
    const char *role, *text;
    bool is_subject; /* the side's own command, which alone may be recorded */
    struct job *job;
};

typedef struct step Step;

static void step_deinit(struct step *step)
{
    g_clear_pointer(&step->job, job_destroy);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Step, step_deinit)

static bool step_start(struct step *step, const struct trial *trial, struct launcher *launcher,
                       GError **error)
{
    g_auto(Launchable) command;
    launchable_init(&command, step->text, trial->input, launcher->environment);
    if (step->is_subject && trial->kind != TRIAL_BARE)
        command.environment =
            planned_run_environment(&trial->run, launcher->agent, command.environment);
    if (step->is_subject && trial->kind == TRIAL_OPS) {
        command.environment = g_environ_setenv(command.environment, "SHIFTPROF_HZ", "0", TRUE);
        command.environment = g_environ_setenv(command.environment, "SHIFTPROF_WRAP", "none", TRUE);
    }
    step->job = job_start(&launcher->supervisor, &command, launcher->work_pattern, error);
    if (!step->job)
        g_prefix_error(error, "%s: ", step->role);
    return step->job != NULL;
}

static bool step_fail(const struct step *step, const struct trial *trial, const char *what,
                      GError **error)
{
    g_autofree char *output = capture_describe(&step->job->output);
    bool under_agent = step->is_subject && trial->kind != TRIAL_BARE;
    return fail(error, "%s %s%s: %s\n%s%s", step->role, what,
                under_agent ? " (in a recorded run)" : "", step->text,
                trial->input ? name_printf("The input was: %s\n", trial->input) : "", output);
}

/* True too if it is still running. */
static bool step_check(const struct step *step, const struct trial *trial, GError **error)
{
    int status = step->job->wait_status;
    if (status == 0)
        return true;
    const char *what = WIFSIGNALED(status)
                           ? name_printf("was killed by signal %d, %s", WTERMSIG(status),
                                         strsignal(WTERMSIG(status)))
                           : name_printf("exited with status %d", WEXITSTATUS(status));
    return step_fail(step, trial, what, error);
}

/* Returns false if halted, or if `server`, which may be NULL, has failed meanwhile. */
static bool step_await(const struct step *step, const struct step *server, double until)
{
    while (!step->job->ended && clock_seconds() < until)
        if (!supervisor_pause(step->job->supervisor, until) ||
            (server && server->job->wait_status != 0))
            return false;
    return true;
}

static bool step_run(struct step *step, const struct step *server, const struct trial *trial,
                     struct launcher *launcher, GError **error)
{
    if (!step_start(step, trial, launcher, error))
        return false;
    bool awaited = step_await(step, server, step->job->started + launcher->timeout);
    if ((server && !step_check(server, trial, error)) || !awaited)
        return false;
    if (!step->job->ended)
        return step_fail(
            step, trial,
            name_printf("still ran after the --timeout of %s", format_duration(launcher->timeout)),
            error);
    return step_check(step, trial, error);
}

static bool run_if_given(const char *role, const char *text, const struct trial *trial,
                         struct launcher *launcher, GError **error)
{
    g_auto(Step) step = {.role = role, .text = text};
    return !text || step_run(&step, NULL, trial, launcher, error);
}

static bool take_results(struct trial *trial, const struct step *timed,
                         const struct launcher *launcher, GError **error)
{
    struct job *job = timed->job;
    trial->elapsed = job->ended - job->started;
    trial->started = clock_unix_seconds() - trial->elapsed;
    trial->work = capture_work(&job->output);
    if (launcher->work_pattern && isnan(trial->work))
        return step_fail(timed, trial,
                         name_printf("printed no positive number that --work-from '%s' finds",
                                     g_regex_get_pattern(launcher->work_pattern)),
                         error);
    return true;
}

static bool sleep_until(struct supervisor *supervisor, double until)
{
    while (clock_seconds() < until)
        if (!supervisor_pause(supervisor, until))
            return false;
    return true;
}

/* A server that exits with 0 may have left a daemon behind, so only a failure counts. */
static bool await_ready(const struct step *server, const struct trial *trial,
                        struct launcher *launcher, GError **error)
{
    double timeout = isfinite(launcher->timeout) ? launcher->timeout : DEFAULT_READY_SECONDS;
    double until = server->job->started + timeout;
    for (;;) {
        g_auto(Step) ready = {.role = "--ready", .text = trial->side->ready};
        if (!sleep_until(&launcher->supervisor, clock_seconds() + READY_INTERVAL_SECONDS) ||
            !step_start(&ready, trial, launcher, error))
            return false;
        bool awaited = step_await(&ready, server, until);
        if (!step_check(server, trial, error) || !awaited)
            return false;
        if (ready.job->ended && ready.job->wait_status == 0)
            return true;
        if (clock_seconds() >= until)
            return step_fail(&ready, trial,
                             name_printf("had not succeeded %s after %s began (see --timeout)",
                                         format_duration(timeout), server->role),
                             error);
    }
}

static bool mark(const struct trial *trial, enum region_edge edge, GError **error)
{
    return trial->kind == TRIAL_BARE || planned_run_mark(&trial->run, edge, error);
}

static bool serve(struct trial *trial, struct step *server, struct launcher *launcher,
                  GError **error)
{
    g_auto(Step) load = {.role = "--load", .text = trial->side->load};
    return step_start(server, trial, launcher, error) &&
           await_ready(server, trial, launcher, error) && mark(trial, REGION_BEGIN, error) &&
           step_run(&load, server, trial, launcher, error) && mark(trial, REGION_END, error) &&
           take_results(trial, &load, launcher, error);
}

static bool write_notes(const struct trial *trial, const struct job *job, GHashTable *survivors,
                        const struct launcher *launcher, GError **error)
{
    struct launch_notes notes = launcher->notes;
    notes.work = trial->work;
    notes.survivors = survivors;
    notes.ended_ns = NANOSECONDS(job->ended);
    notes.exit_status = child_exit_status(job->wait_status);
    return trial->kind == TRIAL_BARE ||
           launch_notes_write(trial->run.directory, trial->run.id, &notes, error);
}

static bool measure(struct trial *trial, struct launcher *launcher, GError **error)
{
    g_autoptr(GHashTable) prepared = supervisor_sessions();
    g_auto(Step)
        subject = {.role = trial->side->name, .text = trial->side->command, .is_subject = true};
    bool measured = trial->side->load ? serve(trial, &subject, launcher, error)
                                      : step_run(&subject, NULL, trial, launcher, error) &&
                                            take_results(trial, &subject, launcher, error);
    g_autoptr(GArray) processes = process_tree_descendants();
    g_autoptr(GHashTable) survivors = g_hash_table_new(NULL, NULL);
    FOR_EACH_ITEM (struct process_status, process, processes)
        if (trial->side->load && !process->is_zombie)
            g_hash_table_add(survivors, GINT_TO_POINTER(process->pid));
    supervisor_terminate(&launcher->supervisor, prepared);
    return measured && write_notes(trial, subject.job, survivors, launcher, error);
}

bool trial_run(struct trial *trial, struct launcher *launcher, GError **error)
{
    struct supervisor *supervisor = &launcher->supervisor;
    if (supervisor->halted)
        return false;
    bool prepared = run_if_given("--prepare", trial->side->prepare, trial, launcher, error);
    if (!prepared)
        supervisor_terminate(supervisor, NULL);
    bool measured = prepared && measure(trial, launcher, error);
    bool cleaned =
        run_if_given("--cleanup", trial->side->cleanup, trial, launcher, measured ? error : NULL);
    supervisor_terminate(supervisor, NULL);
    return measured && cleaned;
}
