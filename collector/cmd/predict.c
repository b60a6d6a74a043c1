/* shiftprof predict: what a faster function would gain, before anyone writes it. */
#include "base/name.h"
#include "cli/inputs.h"
#include "cmd/commands.h"
#include "render/json/results.h"
#include "render/terminal.h"
#include "report/prediction.h"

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

static void print_answer(const struct profile *profile, const struct speedup *speedups,
                         unsigned count, bool as_json)
{
    g_autoptr(Prediction) prediction = count ? prediction_create(profile, speedups, count) : NULL;
    g_autoptr(Ranking) ranking = count ? NULL : ranking_create(profile);
    if (as_json) {
        json_print(prediction ? prediction_json(prediction, profile->warnings)
                              : ranking_json(ranking, profile->warnings),
                   stdout);
        return;
    }
    g_autoptr(GPtrArray) document = document_create();
    if (prediction)
        prediction_sections(document, prediction);
    else
        ranking_sections(document, ranking);
    section_add_warnings(document_add_section(document, "warnings", NULL, NULL), profile->warnings,
                         0, profile->warnings->len);
    terminal_print(document, stdout);
}

static int run_predict(const struct arguments *arguments, GError **error)
{
    const GPtrArray *faster = arguments_values(arguments, "faster");
    struct speedup speedups[MAX_TARGETS] = {0};
    if (!parse_speedups(faster, speedups, error))
        return EXIT_BAD_INPUT;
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
    print_answer(profile, speedups, faster->len, arguments_has(arguments, "json"));
    return EXIT_DONE;
}

static const struct option_spec predict_option_specs[] = {
    {"faster", 0, "FUNCTION=PERCENT",
     "suppose FUNCTION, callees included, took PERCENT less time; repeatable"},
    {"json", 0, NULL, "print JSON"},
    {0},
};

const struct command command_predict = {
    .name = "predict",
    .summary = "Say what making a function faster would gain, or rank functions by that",
    .operands = "INPUT",
    .min_operands = 1,
    .max_operands = 1,
    .options = {predict_option_specs, input_option_specs},
    .examples = "shiftprof predict before\n"
                "shiftprof predict --faster parse=90 before\n"
                "shiftprof predict --faster parse=90 --faster store=50 before\n",
    .run = run_predict,
};
