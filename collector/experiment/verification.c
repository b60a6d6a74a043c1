#include "experiment/verification.h"

#include "base/clock.h"
#include "base/file.h"
#include "classify/classify.h"
#include "experiment/dilation_file.h"
#include "experiment/workspace.h"
#include "input/input.h"
#include "input/recording.h"
#include "launch/git_state.h"
#include "launch/time_slice.h"

#include <math.h>

enum {
    LEAST_PAIRS = 3,
    MOST_PAIRS = 200,
};

bool verification_init(struct verification *verification, struct plan *plan, GError **error)
{
    *verification =
        (struct verification){.plan = plan,
                              .recorded = g_build_filename(plan->directory, "recorded", NULL),
                              .lock = -1,
                              .started = clock_seconds()};
    if (!workspace_lock(plan->directory, &verification->lock, error) ||
        !runner_init(&verification->runner, plan, (struct metric){0}, NULL, error)) {
        verification->runner.plan = NULL;
        return false;
    }
    verification->runner.launcher.supervisor.deadline = verification->started + plan->time_limit;
    git_state_read(&plan->a.notes, NULL);
    return true;
}

void verification_deinit(struct verification *verification)
{
    if (verification->runner.plan) {
        runner_deinit(&verification->runner);
        g_autofree char *scratch = workspace_warmup_directory(verification->plan->directory);
        directory_remove(scratch);
    }
    fd_close(&verification->lock);
    g_free(verification->recorded);
}

static struct profile *load(const struct trial *trial, bool with_events, GError **error)
{
    if (!planned_run_has_dump(&trial->run)) {
        fail(error, "nothing was recorded. To learn why: shiftprof record -- %s",
             trial->side->command);
        return NULL;
    }
    struct profile *profile = input_load(
        trial->run.directory, &(struct input_options){.with_events = with_events}, error);
    if (profile)
        classify(profile, NULL);
    return profile;
}

struct profile *verification_record(struct verification *verification, GError **error)
{
    struct runner *runner = &verification->runner;
    struct trial trial = {.side = &verification->plan->a, .counts_events = true};
    bool done = true;
    runner_begin_stage(runner, "Warm-up", 0, NAN);
    for (unsigned i = 0; done && i < verification->plan->warmups; i++)
        done = trials_run(&trial, 1, &runner->launcher, error);
    runner_begin_stage(runner, "Recording", 0, NAN);
    done = done && planned_run_init(&trial.run, verification->recorded, error) &&
           trials_run(&trial, 1, &runner->launcher, error);
    if (!done && !*error)
        fail(error, "stopped before the command had been recorded.");
    else if (done && trial.left_running)
        done = fail(error, "work was still running when the command ended. Make it wait for that; "
                           "or for a server, use --ready and --load.");
    return done ? load(&trial, true, error) : NULL;
}

/* A slowed run must never be taken for a profile, so its files go as soon as they are read. */
static struct profile *launch(struct verification *verification, struct dilation_file *file,
                              enum arm arm, double stretch, GError **error)
{
    g_autofree char *scratch = workspace_warmup_directory(verification->plan->directory);
    g_autofree char *directory = g_build_filename(scratch, "slowed", NULL);
    struct trial trial = {.side = &verification->plan->a};
    trial.wrap = "all,-allocator";
    trial.hz = "250"; /* whatever the user has set, the dilator needs its ticks */
    struct launcher *launcher = &verification->runner.launcher;
    double slowing = arm == ARM_PLAIN ? 1 : stretch;
    launcher->timeout = verification->plan->timeout * slowing;
    /* Who preempts whom depends on how a thread's bursts compare with its slice. */
    uint64_t slice_ns = time_slice_ns();
    time_slice_request((uint64_t)((double)slice_ns * slowing));
    bool done = planned_run_init(&trial.run, directory, error) &&
                dilation_file_apply(file, &trial.run, arm, stretch, error) &&
                trials_run(&trial, 1, launcher, error);
    time_slice_request(slice_ns);
    struct profile *profile = done ? load(&trial, false, error) : NULL;
    directory_remove(directory);
    return profile;
}

/* The control and the treatment take turns to go first. */
static bool add_round(struct verification *verification, struct dilation_file *file,
                      struct measurement *measurement, GError **error)
{
    bool is_odd = measurement->pairs % 2;
    const enum arm order[] = {ARM_PLAIN, is_odd ? ARM_TREATMENT : ARM_CONTROL,
                              is_odd ? ARM_CONTROL : ARM_TREATMENT};
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_destroy);
    struct measured_launch launches[ARM_COUNT];
    for (unsigned i = 0; i < ARM_COUNT; i++) {
        struct profile *profile = launch(verification, file, order[i], measurement->stretch, error);
        if (!profile)
            return false;
        g_ptr_array_add(profiles, profile);
        struct dilation_computing computing = file->shared->computing;
        launches[order[i]] =
            (struct measured_launch){profile->runs->pdata[0], (double)computing.own_ns / 1e9,
                                     (double)computing.pause_ns / 1e9};
    }
    measurement_add_round(measurement, launches);
    return true;
}

static unsigned affordable_pairs(const struct verification *verification, double seconds_per_pair)
{
    const struct plan *plan = verification->plan;
    double left = plan_budget(plan) - (verification->runner.stage_started - verification->started);
    return plan->pairs ?: (unsigned)CLAMP(left / seconds_per_pair, LEAST_PAIRS, MOST_PAIRS);
}

static void run_rounds(struct verification *verification, struct dilation_file *file,
                       struct measurement *measurement, double elapsed, GError **error)
{
    struct runner *runner = &verification->runner;
    runner_begin_stage(runner, "Slowed pair", 0, elapsed * (1 + 2 * measurement->stretch));
    for (;;) {
        runner->pairs = affordable_pairs(verification, runner->seconds_per_pair);
        if (runner->pair >= runner->pairs || !add_round(verification, file, measurement, error))
            return;
        runner->seconds_per_pair = (clock_seconds() - runner->stage_started) / ++runner->pair;
        if (runner->pair == LEAST_PAIRS && measurement_is_void(measurement))
            return;
    }
}

struct measurement *verification_measure(struct verification *verification,
                                         const struct profile *recording,
                                         const struct prediction *prediction, GError **error)
{
    g_autoptr(Measurement) measurement = measurement_create(recording, prediction);
    const struct run *run = recording->runs->pdata[0];
    g_autofree char *path = g_build_filename(verification->plan->directory, "dilation", NULL);
    g_autoptr(GPtrArray) warnings = warnings_create(); /* the recording has them already */
    g_auto(DilationFile) file = {0};
    if (!recording_seal(verification->recorded, ALL_RUNS, warnings, error))
        return NULL;
    if (!measurement->voids->len) {
        if (!dilation_file_create(&file, path, verification->recorded, prediction,
                                  measurement->reach, error))
            return NULL;
        file.shared->only_in_region = run->is_window;
        run_rounds(verification, &file, measurement, run->elapsed, error);
        measurement_conclude(measurement, prediction, (double)file.shared->target_samples);
    }
    progress_clear(&verification->runner.progress);
    return *error ? NULL : g_steal_pointer(&measurement);
}
