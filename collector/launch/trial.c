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

static void add_agent(struct launchable *command, const struct trial *trial, const char *agent)
{
    char **environment = planned_run_environment(&trial->run, agent, command->environment);
    if (trial->kind == TRIAL_OPS) {
        environment = g_environ_setenv(environment, "SHIFTPROF_HZ", "0", TRUE);
        environment = g_environ_setenv(environment, "SHIFTPROF_WRAP", "none", TRUE);
    }
    command->environment = environment;
}

static bool step_start(struct step *step, const struct trial *trial, struct bench *bench,
                       GError **error)
{
    g_auto(Launchable) command;
    launchable_init(&command, step->text, trial->input, bench->environment);
    if (step->is_subject && trial->kind != TRIAL_BARE)
        add_agent(&command, trial, bench->agent);
    step->job = job_start(&bench->supervisor, &command, bench->work_pattern, error);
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
                     struct bench *bench, GError **error)
{
    if (!step_start(step, trial, bench, error))
        return false;
    bool awaited = step_await(step, server, step->job->started + bench->timeout);
    if ((server && !step_check(server, trial, error)) || !awaited)
        return false;
    if (!step->job->ended)
        return step_fail(
            step, trial,
            name_printf("still ran after the --timeout of %s", format_duration(bench->timeout)),
            error);
    return step_check(step, trial, error);
}

static bool run_if_given(const char *role, const char *text, const struct trial *trial,
                         struct bench *bench, GError **error)
{
    g_auto(Step) step = {.role = role, .text = text};
    return !text || step_run(&step, NULL, trial, bench, error);
}

static bool take_results(struct trial *trial, const struct step *timed, const struct bench *bench,
                         GError **error)
{
    struct job *job = timed->job;
    trial->elapsed = job->ended - job->started;
    trial->started = clock_unix_seconds() - trial->elapsed;
    trial->work = capture_work(&job->output);
    if (bench->work_pattern && isnan(trial->work))
        return step_fail(timed, trial,
                         name_printf("printed no positive number that --work-from '%s' finds",
                                     g_regex_get_pattern(bench->work_pattern)),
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
static bool await_ready(const struct step *server, const struct trial *trial, struct bench *bench,
                        GError **error)
{
    double timeout = isfinite(bench->timeout) ? bench->timeout : DEFAULT_READY_SECONDS;
    double until = server->job->started + timeout;
    for (;;) {
        g_auto(Step) ready = {.role = "--ready", .text = trial->side->ready};
        if (!sleep_until(&bench->supervisor, clock_seconds() + READY_INTERVAL_SECONDS) ||
            !step_start(&ready, trial, bench, error))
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

static bool serve(struct trial *trial, struct step *server, struct bench *bench, GError **error)
{
    g_auto(Step) load = {.role = "--load", .text = trial->side->load};
    return step_start(server, trial, bench, error) && await_ready(server, trial, bench, error) &&
           mark(trial, REGION_BEGIN, error) && step_run(&load, server, trial, bench, error) &&
           mark(trial, REGION_END, error) && take_results(trial, &load, bench, error);
}

static bool write_notes(const struct trial *trial, const struct job *job, GHashTable *survivors,
                        const struct bench *bench, GError **error)
{
    struct launch_notes notes = bench->notes;
    notes.work = trial->work;
    notes.survivors = survivors;
    notes.ended_ns = NANOSECONDS(job->ended);
    notes.exit_status = child_exit_status(job->wait_status);
    return trial->kind == TRIAL_BARE ||
           launch_notes_write(trial->run.directory, trial->run.id, &notes, error);
}

static bool measure(struct trial *trial, struct bench *bench, GError **error)
{
    g_autoptr(GHashTable) prepared = supervisor_sessions();
    g_auto(Step)
        subject = {.role = trial->side->name, .text = trial->side->command, .is_subject = true};
    bool measured = trial->side->load ? serve(trial, &subject, bench, error)
                                      : step_run(&subject, NULL, trial, bench, error) &&
                                            take_results(trial, &subject, bench, error);
    g_autoptr(GArray) processes = process_tree_descendants();
    g_autoptr(GHashTable) survivors = g_hash_table_new(NULL, NULL);
    FOR_EACH_ITEM (struct process_status, process, processes)
        if (trial->side->load && !process->is_zombie)
            g_hash_table_add(survivors, GINT_TO_POINTER(process->pid));
    supervisor_terminate(&bench->supervisor, prepared);
    return measured && write_notes(trial, subject.job, survivors, bench, error);
}

bool trial_run(struct trial *trial, struct bench *bench, GError **error)
{
    struct supervisor *supervisor = &bench->supervisor;
    if (supervisor->halted)
        return false;
    bool prepared = run_if_given("--prepare", trial->side->prepare, trial, bench, error);
    if (!prepared)
        supervisor_terminate(supervisor, NULL);
    bool measured = prepared && measure(trial, bench, error);
    bool cleaned =
        run_if_given("--cleanup", trial->side->cleanup, trial, bench, measured ? error : NULL);
    supervisor_terminate(supervisor, NULL);
    return measured && cleaned;
}
