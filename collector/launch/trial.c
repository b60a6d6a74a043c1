#include "launch/trial.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "launch/settings.h"
#include "launch/watcher.h"

#include <math.h>
#include <sched.h>

#define READY_INTERVAL_SECONDS 0.02
#define DEFAULT_READY_SECONDS 60.0

/* A process that a command leaves may end this much later, and a share of the command's time. */
#define STRAGGLER_SECONDS 0.05
#define STRAGGLER_SHARE 0.02

static struct step step_of(const struct trial *trial, const char *role, const char *text)
{
    return (struct step){.role = role, .text = text, .input = trial->input};
}

static bool start_hook(struct step *step, const struct trial *trial, struct launcher *launcher,
                       GError **error)
{
    g_auto(Launchable) command;
    launchable_init(&command, step->text, trial->input, launcher->environment,
                    trial->side->directory);
    return step_start(step, &launcher->supervisor, &command, launcher->patterns, NULL, error);
}

static bool run_hook(const char *role, const char *text, const struct trial *trial,
                     struct launcher *launcher, GError **error)
{
    g_auto(Step) step = step_of(trial, role, text);
    return !text || (start_hook(&step, trial, launcher, error) &&
                     step_finish(&step, NULL, launcher->timeout, error));
}

/* Takes `environment`. */
static char **with_settings(const struct trial *trial, char **environment)
{
    if (trial->hz)
        environment = g_environ_setenv(environment, "SHIFTPROF_HZ", trial->hz, TRUE);
    return trial->wrap ? g_environ_setenv(environment, "SHIFTPROF_WRAP", trial->wrap, TRUE)
                       : environment;
}

/* The side's own command, which alone may be recorded. */
static bool start_subject(struct step *step, const struct trial *trial, struct launcher *launcher,
                          GError **error)
{
    const struct side_commands *side = trial->side;
    *step = step_of(trial, side->name, side->command);
    step->is_recorded = trial->run.directory;
    step->may_fail = launcher->ignores_failure && !side->load;
    g_auto(Launchable) command;
    launchable_init(&command, step->text, trial->input, launcher->environment, side->directory);
    if (step->is_recorded)
        command.environment =
            planned_run_environment(&trial->run, launcher->agent, command.environment);
    command.environment = with_settings(trial, command.environment);
    return step_start(step, &launcher->supervisor, &command, launcher->patterns,
                      trial->counts_events ? hardware_events : NULL, error);
}

static bool take_results(struct trial *trial, const struct step *timed, struct counters counters,
                         const struct launcher *launcher, GError **error)
{
    struct job *job = timed->job;
    trial->elapsed = job->ended - job->started;
    trial->started = clock_unix_seconds() - (clock_seconds() - job->started);
    trial->exit_status = child_exit_status(job->wait_status);
    trial->figures = capture_figures(&job->output);
    counters_overlay(&trial->figures.counters, &counters);
    const char *lacking = output_figures_lack(&trial->figures, launcher->patterns);
    return !lacking ||
           step_fail(timed, name_printf("printed no positive number that %s finds", lacking),
                     error);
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
        g_auto(Step) ready = step_of(trial, "--ready", trial->side->ready);
        if (!sleep_until(&launcher->supervisor, clock_seconds() + READY_INTERVAL_SECONDS) ||
            !start_hook(&ready, trial, launcher, error))
            return false;
        bool awaited = step_await(&ready, server, until);
        if (!step_check(server, error) || !awaited)
            return false;
        if (ready.job->ended && ready.job->wait_status == 0)
            return true;
        if (clock_seconds() >= until)
            return step_fail(&ready,
                             name_printf("had not succeeded %s after %s began (see --timeout)",
                                         format_duration(timeout), server->role),
                             error);
    }
}

static bool mark(const struct trial *trial, enum region_edge edge, GError **error)
{
    return !trial->run.directory || planned_run_mark(&trial->run, edge, error);
}

static struct counters server_counters(const struct trial *trial, const struct job *server,
                                       GHashTable *prepared)
{
    struct counters sum = event_counters_read(&server->events);
    g_autoptr(GArray) processes = supervisor_processes(server->supervisor, prepared);
    FOR_EACH_ITEM (struct process_status, process, processes) {
        struct counters own = process_counters(process->pid);
        counters_add(&sum, &own);
    }
    planned_run_discount_agent(&trial->run, &sum);
    return sum;
}

static bool serve(struct trial *trial, struct step *server, GHashTable *prepared,
                  struct launcher *launcher, GError **error)
{
    g_auto(Step) load = step_of(trial, "--load", trial->side->load);
    load.may_fail = launcher->ignores_failure;
    if (!start_subject(server, trial, launcher, error) ||
        !await_ready(server, trial, launcher, error))
        return false;
    struct counters before = server_counters(trial, server->job, prepared);
    if (!mark(trial, REGION_BEGIN, error) || !start_hook(&load, trial, launcher, error) ||
        !step_finish(&load, server, launcher->timeout, error) || !mark(trial, REGION_END, error))
        return false;
    struct counters during = server_counters(trial, server->job, prepared);
    FOR_EACH_COUNTER (counter)
        during.values[counter] -= counter_adds_up(counter) ? before.values[counter] : 0;
    return take_results(trial, &load, during, launcher, error);
}

/* Children inherit the collector's CPUs, so for a moment it keeps to the one that it is on. */
static bool start_subjects(struct step *subjects, const struct trial *trials, unsigned count,
                           struct launcher *launcher, GError **error)
{
    cpu_set_t allowed, one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    bool is_pinned = count > 1 && sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                     sched_setaffinity(0, sizeof one, &one) == 0;
    bool started = is_pinned || count == 1 || fail(error, "cannot keep a duet to one CPU.");
    for (unsigned i = 0; started && i < count; i++)
        started = start_subject(&subjects[i], &trials[i], launcher, error);
    if (is_pinned)
        sched_setaffinity(0, sizeof allowed, &allowed);
    return started;
}

static bool run_to_end(struct trial *trials, struct step *subjects, unsigned count,
                       GHashTable *prepared, struct launcher *launcher, GError **error)
{
    if (!start_subjects(subjects, trials, count, launcher, error))
        return false;
    for (unsigned i = 0; i < count; i++) {
        if (!step_finish(&subjects[i], NULL, launcher->timeout, error))
            return false;
        struct counters counters = child_counters(&subjects[i].job->usage),
                        events = event_counters_read(&subjects[i].job->events);
        counters_overlay(&counters, &events);
        planned_run_discount_agent(&trials[i].run, &counters);
        if (!take_results(&trials[i], &subjects[i], counters, launcher, error))
            return false;
    }
    double grace = STRAGGLER_SECONDS + STRAGGLER_SHARE * trials->elapsed;
    trials->left_running = !supervisor_await_all(&launcher->supervisor, prepared, grace) &&
                           !launcher->supervisor.halted;
    return true;
}

static void start_watcher(struct watcher *watcher, const struct trial *trial,
                          const struct launcher *launcher)
{
    g_auto(GStrv) environment = with_settings(trial, g_strdupv(launcher->environment));
    watcher_start(watcher, &trial->run, trial->run.directory ? settings_watch_hz(environment) : 0);
}

static bool write_notes(const struct trial *trial, struct launch_notes notes, const struct job *job,
                        GHashTable *survivors, GError **error)
{
    notes.work = trial->figures.work;
    notes.counters = trial->figures.counters;
    notes.is_server = trial->side->load;
    notes.survivors = survivors;
    notes.ended_ns = NANOSECONDS(job->ended);
    notes.exit_status = child_exit_status(job->wait_status);
    return !trial->run.directory ||
           launch_notes_write(trial->run.directory, trial->run.id, &notes, error);
}

static bool measure(struct trial *trials, unsigned count, struct launcher *launcher, GError **error)
{
    struct supervisor *supervisor = &launcher->supervisor;
    struct watcher watchers[DUET_TRIALS];
    for (unsigned i = 0; i < count; i++)
        start_watcher(&watchers[i], &trials[i], launcher);
    g_autoptr(GHashTable) prepared = supervisor_sessions(supervisor); /* the watchers' too */
    struct step subjects[DUET_TRIALS] = {0};
    bool is_server = trials->side->load;
    bool measured = is_server ? serve(trials, subjects, prepared, launcher, error)
                              : run_to_end(trials, subjects, count, prepared, launcher, error);
    g_autoptr(GArray) processes = supervisor_processes(supervisor, prepared);
    g_autoptr(GHashTable) survivors = g_hash_table_new(NULL, NULL);
    FOR_EACH_ITEM (struct process_status, process, processes)
        if (is_server)
            g_hash_table_add(survivors, GINT_TO_POINTER(process->pid));
    supervisor_terminate(supervisor, prepared);
    for (unsigned i = 0; i < count; i++) {
        struct launch_notes notes = trials[i].side->notes;
        watcher_stop(&watchers[i], &trials[i].run, &notes);
        if (count == DUET_TRIALS)
            notes.why_no_hardware_counters = "the sides of a duet share their caches";
        else if (measured && trials[i].counts_events)
            notes.why_no_hardware_counters = event_counters_why_not(&subjects[i].job->events);
        measured = measured && write_notes(&trials[i], notes, subjects[i].job, survivors, error);
        step_deinit(&subjects[i]);
    }
    return measured;
}

bool trials_run(struct trial *trials, unsigned count, struct launcher *launcher, GError **error)
{
    struct supervisor *supervisor = &launcher->supervisor;
    if (supervisor->halted)
        return false;
    bool done = true;
    for (unsigned i = 0; done && i < count; i++)
        done = run_hook("--prepare", trials[i].side->prepare, &trials[i], launcher, error);
    if (!done)
        supervisor_terminate(supervisor, NULL);
    done = done && measure(trials, count, launcher, error);
    for (unsigned i = 0; i < count; i++)
        done &= run_hook("--cleanup", trials[i].side->cleanup, &trials[i], launcher,
                         done ? error : NULL);
    supervisor_terminate(supervisor, NULL);
    return done;
}
