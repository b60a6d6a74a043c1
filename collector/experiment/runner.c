#include "experiment/runner.h"

#include "base/clock.h"
#include "base/name.h"
#include "experiment/file_watch.h"
#include "experiment/probe.h"
#include "experiment/workspace.h"
#include "launch/agent_path.h"
#include "model/warning.h"

#include <inttypes.h>
#include <math.h>

static void show_progress(void *data)
{
    const struct runner *runner = data;
    if (!runner->pairs) {
        progress_show(&runner->progress, runner->stage, NAN, NAN);
        return;
    }
    double spent = clock_seconds() - runner->stage_started;
    double whole = runner->pairs * runner->seconds_per_pair;
    double share = (double)runner->pair / runner->pairs;
    if (!isnan(whole))
        share = fmin(spent / whole, (runner->pair + 1.0) / runner->pairs);
    g_autofree char *activity =
        g_strdup_printf("%s %u of %u", runner->stage, runner->pair + 1, runner->pairs);
    progress_show(&runner->progress, activity, share, whole - spent);
}

bool runner_init(struct runner *runner, const struct plan *plan, struct metric metric,
                 GPtrArray *warnings, GError **error)
{
    *runner = (struct runner){
        .plan = plan,
        .launcher = {.supervisor = {.deadline = INFINITY,
                                    .tick = show_progress,
                                    .tick_data = runner},
                     .environment = plan->environment,
                     .agent = agent_path_find(error),
                     .patterns = plan->patterns,
                     .timeout = plan->timeout,
                     .ignores_failure = plan->ignores_failure},
        .warnings = warnings,
        .metric = metric,
        .can_record = true,
        /* The kernel's figure for a child's peak memory includes the collector's own. */
        .needs_agent = metric.op || metric_is_memory(metric),
        .progress = progress_open(),
    };
    return runner->launcher.agent && supervisor_init(&runner->launcher.supervisor, error);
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

/* The launch is added to the pair before it runs, so that its recording can be set aside. */
static bool plan_trial(struct trial *trial, const struct runner *runner,
                       const struct contrast *contrast, unsigned side, const char *directory,
                       GArray *pair, GError **error)
{
    enum metric_kind metric = runner->metric.kind;
    *trial = (struct trial){
        .side = contrast->sides[side],
        .input = plan_input(runner->plan, runner->pair),
        .hz = runner->hz,
        .counts_events = !runner->as_duet,
    };
    if (!contrast->is_profiled) {
        trial->hz = runner->needs_agent ? "0" : NULL;
        trial->wrap = !runner->needs_agent               ? NULL
                      : metric == METRIC_ALLOCATED_BYTES ? "malloc"
                                                         : "none";
        trial->counts_events = metric == METRIC_INSTRUCTIONS;
    }
    struct saved_launch launch = {.variant = contrast->variants[side]};
    if (contrast->is_profiled || runner->needs_agent) {
        g_autofree char *run_directory = variant_directory(directory, launch.variant);
        if (!planned_run_init(&trial->run, run_directory, error))
            return false;
        launch.run = name_printf("%016" PRIx64, trial->run.id);
    }
    g_array_append_val(pair, launch);
    return true;
}

/* Before a duet, each side runs alone, and is watched. */
static bool run_watched(struct runner *runner, struct trial trials[2], GError **error)
{
    struct file_watch watches[2] = {0};
    bool done = true;
    for (unsigned i = 0; done && i < 2; i++) {
        file_watch_start(&watches[i], trials[i].side, runner->plan->directory);
        done = trials_run(&trials[i], 1, &runner->launcher, error);
        file_watch_stop(&watches[i]);
    }
    const char *shared = done ? file_watch_find_shared(&watches[0], &watches[1]) : NULL;
    if (shared)
        warnings_add(
            runner->warnings, WARNING_SHARED_FILES,
            "Both commands use %s, which is written to, and a duet runs them at once. Give "
            "each its own.",
            shared);
    file_watch_deinit(&watches[0]);
    file_watch_deinit(&watches[1]);
    return done;
}

static bool run_trials(struct runner *runner, struct trial trials[2], GError **error)
{
    show_progress(runner);
    if (runner->as_duet)
        return trials_run(trials, DUET_TRIALS, &runner->launcher, error);
    if (runner->plan->duet)
        return run_watched(runner, trials, error);
    return trials_run(&trials[0], 1, &runner->launcher, error) &&
           trials_run(&trials[1], 1, &runner->launcher, error);
}

static bool check_endings(struct runner *runner, const struct trial trials[2], GError **error)
{
    for (unsigned i = 0; i < 2; i++)
        if (trials[i].left_running)
            warnings_add(runner->warnings, WARNING_LEFT_RUNNING,
                         "Work was still running when %s ended, and went untimed. Make the command "
                         "wait for it; or for a server, use --ready and --load.",
                         runner->as_duet ? "a command" : trials[i].side->name);
    return trials[0].exit_status == trials[1].exit_status ||
           fail(
               error,
               "%s exited with status %d, and %s with %d. --ignore-failure needs them to agree, or "
               "they may not have done the same work.",
               trials[0].side->name, trials[0].exit_status, trials[1].side->name,
               trials[1].exit_status);
}

/* The order is drawn for every other pair and reversed for the next, so that neither side
 * goes first more often. */
static bool launch_contrast(struct runner *runner, struct contrast *contrast, const char *directory,
                            GArray *pair, GError **error)
{
    contrast->b_first = runner->pair % 2 ? !contrast->b_first : g_random_boolean();
    struct trial trials[2];
    for (unsigned i = 0; i < 2; i++)
        if (!plan_trial(&trials[i], runner, contrast, i ^ contrast->b_first, directory, pair,
                        error))
            return false;
    if (!run_trials(runner, trials, error) || !check_endings(runner, trials, error))
        return false;
    for (unsigned i = 0; i < 2; i++) {
        struct saved_launch *launch = &g_array_index(pair, struct saved_launch, pair->len - 2 + i);
        launch->started = trials[i].started;
        launch->elapsed = trials[i].elapsed;
        launch->work = trials[i].figures.work;
        launch->counters = trials[i].figures.counters;
    }
    if (contrast->is_profiled && !runner->probed && !probe_recordings(runner, trials, error))
        return false;
    if (contrast->is_profiled && !runner->can_record)
        g_array_set_size(pair, pair->len - 2);
    return true;
}

/* The contrasts take turns to go first, so that the agent's cost is not mixed up with their order.
 */
bool runner_add_pair(struct runner *runner, struct saved_experiment *saved,
                     struct contrast *contrasts, unsigned count, GError **error)
{
    g_autoptr(GArray) pair = g_array_new(false, false, sizeof(struct saved_launch));
    for (unsigned turn = 0; turn < count; turn++) {
        struct contrast *contrast = &contrasts[runner->pair % 2 ? count - 1 - turn : turn];
        if ((runner->can_record || !contrast->is_profiled) &&
            !launch_contrast(runner, contrast, saved->directory, pair, error)) {
            workspace_set_aside(saved->directory, pair);
            return false;
        }
    }
    g_ptr_array_add(saved->pairs, g_steal_pointer(&pair));
    runner->seconds_per_pair = (clock_seconds() - runner->stage_started) / ++runner->pair;
    return true;
}
