/* shiftprof predict: what a faster function would gain, before anyone writes it. */
#include "base/each.h"
#include "base/name.h"
#include "base/notice.h"
#include "cli/inputs.h"
#include "cmd/commands.h"
#include "experiment/verification.h"
#include "render/json/results.h"
#include "render/terminal.h"
#include "report/prediction.h"

#include <shiftprof_dilation.h>
#include <string.h>

/* Leaves the function as it was typed. Its name may hold "=" too: operator=. */
static bool parse_speedup(const char *text, struct speedup *speedup, GError **error)
{
    const char *equals = strrchr(text, '=');
    char *end = NULL;
    double percent = equals ? g_ascii_strtod(equals + 1, &end) : 0;
    if (!equals || equals == text || end == equals + 1 || (*end && strcmp(end, "%") != 0))
        return fail(error, "--faster %s is not FUNCTION=PERCENT. For example: --faster parse=50",
                    text);
    if (!(percent >= 0 && percent <= 100))
        return fail(error,
                    "--faster %s: give the share of its time that goes, from 0 to 100. Twice as "
                    "fast is 50, and ten times is 90.",
                    text);
    *speedup = (struct speedup){name_intern_length(text, equals - text), percent / 100};
    return true;
}

static bool parse_speedups(const GPtrArray *texts, struct speedup *speedups, GError **error)
{
    if (texts->len > MAX_TARGETS)
        return fail(error, "--faster can be given %d times at most.", MAX_TARGETS);
    for (unsigned i = 0; i < texts->len; i++)
        if (!parse_speedup(texts->pdata[i], &speedups[i], error))
            return false;
    return true;
}

static bool resolve_speedups(const struct profile *profile, struct speedup *speedups,
                             unsigned count, GError **error)
{
    for (unsigned i = 0; i < count; i++) {
        speedups[i].function = targets_resolve(profile, speedups[i].function, error);
        if (!speedups[i].function)
            return false;
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (speedups[earlier].function == speedups[i].function)
                return fail(error, "--faster names %s twice. Give each function once.",
                            speedups[i].function);
    }
    return true;
}

static void print_document(GPtrArray *document, const struct profile *profile)
{
    section_add_warnings(document_add_section(document, "warnings", NULL, NULL), profile->warnings,
                         0, profile->warnings->len);
    terminal_print(document, stdout);
}

/* `measurement` may be NULL. */
static void print_prediction(const struct profile *profile, const struct prediction *prediction,
                             const struct measurement *measurement, bool as_json)
{
    if (as_json) {
        json_print(prediction_json(prediction, measurement, profile->warnings), stdout);
        return;
    }
    g_autoptr(GPtrArray) document = document_create();
    prediction_sections(document, prediction, measurement);
    print_document(document, profile);
}

static void print_ranking(const struct profile *profile, bool as_json)
{
    g_autoptr(Ranking) ranking = ranking_create(profile);
    if (as_json) {
        json_print(ranking_json(ranking, profile->warnings), stdout);
        return;
    }
    g_autoptr(GPtrArray) document = document_create();
    ranking_sections(document, ranking);
    print_document(document, profile);
}

static const struct option_spec verify_option_specs[] = {
    {"output", 'o', "DIR", "with --verify, where to keep the recording; it must be new or empty"},
    {"runs", 0, "N", "the number of pairs; by default what fits the time, and at least 3"},
    {"warmup", 0, "N", "unmeasured runs first (default 1)"},
    {"time-limit", 0, "TIME", "stop by then, such as 10m; without --runs, the budget (default 1m)"},
    {"timeout", 0, "TIME", "fail if a command runs for longer, allowing for the slowing"},
    {"ignore-failure", 0, NULL, "accept any exit status"},
    {"prepare", 0, "CMD", "run before each run"},
    {"cleanup", 0, "CMD", "run after each run, even a failed one"},
    {"ready", 0, "CMD", "the command is a server: repeat this until it succeeds"},
    {"load", 0, "CMD", "then drive the server with this, and measure only that window"},
    {"work-from", 0, "REGEX", "read the work done from each run's output: the first group"},
    {0},
};

static const char *first_given(const struct arguments *arguments, const struct option_spec *options)
{
    for (; options->name; options++)
        if (arguments_has(arguments, options->name))
            return options->name;
    return NULL;
}

/* As `ab` would be given it, on both sides. */
static void restate_command(struct arguments *restated, const struct arguments *arguments)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH (const char, word, arguments->operands) {
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append_printf(text, "%s%s", text->len ? " " : "", quoted);
    }
    arguments_init(restated);
    arguments_add_all(restated, arguments, "");
    if (!arguments_has(arguments, "output"))
        arguments_add(restated, "output", planned_run_default_directory("predict"));
    for (unsigned side = 0; side < SIDE_COUNT; side++)
        g_ptr_array_add(restated->operands, (void *)name_intern_raw(text->str));
}

static bool run_verification(struct plan *plan, struct speedup *speedups, unsigned count,
                             int *halt_signal, GError **error)
{
    g_auto(Verification) verification;
    if (!verification_init(&verification, plan, error))
        return false;
    g_autoptr(Profile) profile = verification_record(&verification, error);
    g_autoptr(Prediction) prediction = profile && resolve_speedups(profile, speedups, count, error)
                                           ? prediction_create(profile, speedups, count)
                                           : NULL;
    g_autoptr(Measurement) measurement =
        prediction ? verification_measure(&verification, profile, prediction, error) : NULL;
    *halt_signal = verification.runner.launcher.supervisor.halt_signal;
    if (!measurement)
        return false;
    print_prediction(profile, prediction, measurement, arguments_has(plan->arguments, "json"));
    fflush(stdout);
    return true;
}

static int verify(const struct arguments *arguments, struct speedup *speedups, unsigned count,
                  GError **error)
{
    const char *filter = first_given(arguments, input_option_specs);
    if (filter) {
        fail(error, "--verify measures whole runs, so it takes no --%s.", filter);
        return EXIT_BAD_INPUT;
    }
    if (!count || count > DILATION_MAX_TARGETS) {
        fail(error, "--verify needs --faster FUNCTION=PERCENT, from 1 to %d times.",
             DILATION_MAX_TARGETS);
        return EXIT_BAD_INPUT;
    }
    g_auto(Arguments) restated;
    restate_command(&restated, arguments);
    g_auto(Plan) plan;
    int halt_signal = 0;
    bool done = plan_read(&plan, &restated, error);
    plan.a.name = "the command";
    done = done && run_verification(&plan, speedups, count, &halt_signal, error);
    if (done && !arguments_has(arguments, "output"))
        notice("the recording is saved. To read it: shiftprof report %s", plan.directory);
    if (halt_signal)
        child_die_of(halt_signal);
    return done ? EXIT_DONE : EXIT_BAD_INPUT;
}

static int run_predict(const struct arguments *arguments, GError **error)
{
    const GPtrArray *faster = arguments_values(arguments, "faster");
    struct speedup speedups[MAX_TARGETS] = {0};
    if (!parse_speedups(faster, speedups, error))
        return EXIT_BAD_INPUT;
    if (arguments_has(arguments, "verify"))
        return verify(arguments, speedups, faster->len, error);
    const char *stray = first_given(arguments, verify_option_specs);
    if (stray) {
        fail(error, "--%s goes with --verify.", stray);
        return EXIT_BAD_INPUT;
    }
    if (arguments->operands->len > 1) {
        fail(error, "too many arguments. Give one INPUT, or --verify and a command.");
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Profile) profile =
        inputs_load(arguments, arguments_operand(arguments, 0), INPUT_ONLY, true, error);
    if (!profile)
        return EXIT_BAD_INPUT;
    if (profile_is_recording(profile) && profile->column != VALUE_SECONDS) {
        fail(error, "a prediction is about time, so it takes no other --column of a recording.");
        return EXIT_BAD_INPUT;
    }
    if (profile->partial) {
        fail(error, "a prediction needs all of every thread's time, and a filter left some out. "
                    "Use --range to choose a part of the run.");
        return EXIT_BAD_INPUT;
    }
    if (!resolve_speedups(profile, speedups, faster->len, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Prediction) prediction =
        faster->len ? prediction_create(profile, speedups, faster->len) : NULL;
    if (prediction)
        print_prediction(profile, prediction, NULL, arguments_has(arguments, "json"));
    else
        print_ranking(profile, arguments_has(arguments, "json"));
    return EXIT_DONE;
}

static const struct option_spec predict_option_specs[] = {
    {"faster", 0, "FUNCTION=PERCENT",
     "suppose FUNCTION, callees included, took PERCENT less time; repeatable"},
    {"verify", 0, NULL, "record a command, predict, and then measure the gain by experiment"},
    {"json", 0, NULL, "print JSON"},
    {0},
};

const struct command command_predict = {
    .name = "predict",
    .summary = "Say what making a function faster would gain, or rank functions by that",
    .operands = "INPUT | --verify -- CMD...",
    .min_operands = 1,
    .max_operands = G_MAXUINT,
    .options = {predict_option_specs, verify_option_specs, input_option_specs},
    .examples = "shiftprof predict before\n"
                "shiftprof predict --faster parse=90 before\n"
                "shiftprof predict --faster parse=90 --faster store=50 before\n"
                "shiftprof predict --verify --faster parse=90 -- ./app input.txt\n",
    .run = run_predict,
};
