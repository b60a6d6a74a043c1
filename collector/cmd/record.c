#include "cmd/commands.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/notice.h"
#include "input/recording.h"
#include "launch/agent_path.h"
#include "launch/foreground.h"
#include "launch/git_state.h"
#include "launch/obstacle.h"
#include "launch/planned_run.h"
#include "launch/settings.h"
#include "launch/watcher.h"

#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct option_spec record_options[] = {
    {"output", 'o', "DIR", "the run directory; recording into it again adds a repetition"},
    {"label", 0, "KEY=VALUE", "describe the run; may be repeated"},
    {"work", 0, "N", "the units of work that the run does, to compare runs per unit"},
    {"work-from", 0, "REGEX", "read that number from the command's output: the first group"},
    {"metric-from", 0, "REGEX", "read the outcome from its output, such as a p99 with its unit"},
    {0},
};

struct request {
    char **words, **environment;
    const char *program, *agent;
    const char *directory; /* as the user would type it */
    bool directory_was_named;
    double work;
    struct output_patterns patterns;
};

typedef struct request Request;

static void request_deinit(struct request *request)
{
    g_free(request->words);
    g_strfreev(request->environment);
    output_patterns_deinit(&request->patterns);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_deinit)

static bool read_work(struct request *request, const struct arguments *arguments, GError **error)
{
    const char *work = arguments_value(arguments, "work");
    const char *pattern = arguments_value(arguments, "work-from");
    request->work = work ? work_parse(work) : NAN;
    if (work && pattern)
        return fail(error, "--work and --work-from both give the work. Use one of them.");
    if (work && isnan(request->work))
        return fail(error, "--work needs a positive number, not '%s'.", work);
    return output_patterns_init(&request->patterns, pattern,
                                arguments_value(arguments, "metric-from"), error);
}

static void choose_directory(struct request *request, const char *named)
{
    if (!named)
        named = g_getenv("SHIFTPROF_OUT");
    request->directory_was_named = named && *named;
    g_autofree char *stem = g_path_get_basename(request->words[0]);
    request->directory = request->directory_was_named ? named : planned_run_default_directory(stem);
}

static bool read_request(struct request *request, const struct arguments *arguments, GError **error)
{
    request->words = g_new0(char *, arguments->operands->len + 1);
    for (unsigned i = 0; i < arguments->operands->len; i++)
        request->words[i] = arguments->operands->pdata[i];
    request->environment = settings_environment(arguments_values(arguments, "label"), error);
    choose_directory(request, arguments_value(arguments, "output"));
    if (!request->environment || !read_work(request, arguments, error))
        return false;
    request->program = child_find_program(request->words[0], request->environment);
    if (!request->program)
        return fail(error, "there is no program '%s' in PATH. For one in this directory, say ./%s",
                    request->words[0], request->words[0]);
    if (!child_check_program(request->program, error))
        return false;
    request->agent = agent_path_find(error);
    return request->agent != NULL;
}

static void seal(const struct planned_run *run, const struct launch_notes *notes)
{
    g_autoptr(GPtrArray) warnings = warnings_create();
    g_autoptr(GError) problem = NULL;
    if (!launch_notes_write(run->directory, run->id, notes, &problem) ||
        !recording_seal(run->directory, run->id, warnings, &problem))
        notice("the run is not sealed: %s", problem->message);
    /* Other warnings can wait for the report. */
    FOR_EACH (struct warning, warning, warnings)
        if (warning->code == WARNING_UNRECORDED)
            notice("%s", warning->message);
}

static void finish(const struct request *request, const struct planned_run *run,
                   const struct launch_notes *notes)
{
    seal(run, notes);
    const char *lacking = output_figures_lack(
        &(struct output_figures){notes->work, notes->counters}, request->patterns);
    if (lacking)
        notice("%s found no positive number in the output.", lacking);
    if (!request->directory_was_named || isatty(STDERR_FILENO))
        notice("recorded. To read it: shiftprof report %s", request->directory);
}

/* Whatever stands in the way of recording, the program runs. Returns false if it runs bare. */
static bool arrange_recording(struct request *request, struct planned_run *run,
                              struct obstacle obstacle)
{
    g_autoptr(GError) problem = NULL;
    if (obstacle.message)
        notice("%s", obstacle.message);
    if (obstacle.forbids_preload)
        return false;
    if (!planned_run_init(run, request->directory, &problem)) {
        notice("%s The program runs unrecorded.", problem->message);
        return false;
    }
    request->environment = planned_run_environment(run, request->agent, request->environment);
    return true;
}

static int record(const struct arguments *arguments, GError **error)
{
    g_auto(Request) request = {0};
    if (!read_request(&request, arguments, error))
        return EXIT_BAD_INPUT;
    struct launch_notes notes = {0};
    git_state_read(&notes, NULL);
    struct obstacle obstacle = obstacle_find(request.program, request.environment);
    struct planned_run run;
    bool recording = arrange_recording(&request, &run, obstacle);

    struct child_spec spec = {
        .program = request.program, .words = request.words, .environment = request.environment};
    struct foreground_result result;
    struct watcher watcher;
    watcher_start(&watcher, &run, recording ? settings_watch_hz(request.environment) : 0);
    bool has_run = foreground_run(spec, request.patterns, &result, error);
    watcher_stop(&watcher, &run, &notes);
    if (!has_run)
        return EXIT_BAD_INPUT;
    notes.work = request.patterns.work ? result.figures.work : request.work;
    notes.counters = result.figures.counters;
    if (recording)
        planned_run_discount_agent(&run, &notes.counters);
    notes.why_no_hardware_counters = result.why_no_hardware_counters;
    notes.ended_ns = NANOSECONDS(result.ended);
    notes.exit_status = child_exit_status(result.wait_status);

    if (recording && planned_run_has_dump(&run))
        finish(&request, &run, &notes);
    else if (recording && !obstacle.message)
        notice("nothing was recorded in %s: the agent did not start in %s, or could not write "
               "there.",
               request.directory, request.program);
    if (WIFSIGNALED(result.wait_status))
        child_die_of(WTERMSIG(result.wait_status));
    return notes.exit_status;
}

const struct command command_record = {
    .name = "record",
    .summary = "Run a command under the agent, and exit as it did",
    .operands = "[--] COMMAND [ARGUMENT]...",
    .min_operands = 1,
    .max_operands = G_MAXUINT,
    .takes_command_line = true,
    .options = {record_options},
    .examples = "shiftprof record -o before -- ./app input.txt\n"
                "shiftprof record -o runs --label version=2 --work 10000 -- ./app\n"
                "shiftprof record -o after --work-from '([0-9]+) requests' -- ./bench\n",
    .run = record,
};
