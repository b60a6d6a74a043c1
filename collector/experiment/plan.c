#include "experiment/plan.h"

#include "base/name.h"
#include "experiment/checkout.h"
#include "launch/settings.h"
#include "select/range.h"

#include <math.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

#define DEFAULT_BUDGET_SECONDS 60.0

/* Of a time limit: the rest is for runs that turn out slower than the first ones. */
#define PLANNED_SHARE 0.85

enum {
    MAX_RUNS = 10000,
    MAX_SECONDS = 365 * 24 * 3600,
};

const struct option_spec plan_option_specs[] = {
    {"output", 'o', "DIR", "where to save the experiment; it must be new or empty"},
    {"runs", 0, "N", "the number of pairs; by default picked from pilot runs"},
    {"warmup", 0, "N", "unmeasured runs of each command first (default 1)"},
    {"time-limit", 0, "TIME", "stop by then, such as 10m; without --runs, the budget (default 1m)"},
    {"timeout", 0, "TIME", "fail if any one command runs for longer"},
    {"duet", 0, NULL, "run each pair at once on one CPU, and compare CPU time: far less noise"},
    {"git", 0, "OLD[..NEW]",
     "run CMD in a copy of each revision; without NEW, of the working tree"},
    {"build", 0, "CMD", "with --git, run this in each copy first"},
    {"ignore-failure", 0, NULL, "accept any exit status, as long as both sides give the same"},
    {"prepare", 0, "CMD", "run before each run; given twice, for A and then for B"},
    {"cleanup", 0, "CMD", "run after each run, even a failed one; once or twice likewise"},
    {"ready", 0, "CMD", "the commands are servers: repeat this until it succeeds"},
    {"load", 0, "CMD", "then drive the server with this, and compare only that window"},
    {"inputs", 0, "FILE", "give each pair the next line, in place of {} or as a last argument"},
    {"control", 0, NULL, "add pairs of A against A, to show what noise alone does"},
    {"work-from", 0, "REGEX", "read the work done from each run's output: the first group"},
    {"metric-from", 0, "REGEX", "read the outcome, such as a p99 with its unit, from the output"},
    {"label", 0, "KEY=VALUE", "describe the runs of both sides; may be repeated"},
    {0},
};

static bool read_count(const struct arguments *arguments, const char *option, unsigned least,
                       unsigned *count, GError **error)
{
    const char *text = arguments_value(arguments, option);
    guint64 number = *count;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, MAX_RUNS, &number, NULL))
        return fail(error, "--%s needs a whole number from %u to %d, not '%s'.", option, least,
                    MAX_RUNS, text);
    *count = (unsigned)number;
    return true;
}

static bool read_time(const struct arguments *arguments, const char *option, double *seconds,
                      GError **error)
{
    const char *text = arguments_value(arguments, option);
    if (text && !(range_parse_duration(text, seconds) && *seconds > 0 && *seconds <= MAX_SECONDS))
        return fail(error, "--%s needs a time such as 30s, 5m or 1h30m, not '%s'.", option, text);
    return true;
}

static bool read_hook(const struct arguments *arguments, const char *option, const char **for_a,
                      const char **for_b, GError **error)
{
    const GPtrArray *values = arguments_values(arguments, option);
    if (values->len > 2)
        return fail(error, "give --%s once for both sides, or twice: for A and then for B.",
                    option);
    *for_a = values->len ? values->pdata[0] : NULL;
    *for_b = arguments_value(arguments, option);
    return true;
}

static bool is_blank(const char *text)
{
    return !text[strspn(text, " \t\n")];
}

static bool read_sides(struct side_commands *a, struct side_commands *b,
                       const struct arguments *arguments, GError **error)
{
    *a = (struct side_commands){.name = "command A", .command = arguments_operand(arguments, 0)};
    *b = (struct side_commands){.name = "command B", .command = arguments_operand(arguments, 1)};
    bool has_revisions = arguments_has(arguments, "git");
    if (!b->command && !has_revisions)
        return fail(error, "too few arguments. Usage: shiftprof ab 'CMD A' 'CMD B', or shiftprof "
                           "ab --git OLD[..NEW] --build CMD 'CMD'");
    b->command = b->command ?: a->command;
    if (arguments_has(arguments, "build") && !has_revisions)
        return fail(error, "--build goes with --git. To run something before each launch, use "
                           "--prepare.");
    if (arguments_has(arguments, "duet") && arguments_has(arguments, "load"))
        return fail(error, "a server's pace is set by its load, so --duet cannot judge it. Leave "
                           "--duet out.");
    if (is_blank(a->command) || is_blank(b->command))
        return fail(error, "a command is empty. Usage: shiftprof ab 'CMD A' 'CMD B'");
    if (arguments_has(arguments, "ready") != arguments_has(arguments, "load"))
        return fail(error, "a server needs both --ready, which succeeds once it is up, and --load, "
                           "which drives it.");
    return read_hook(arguments, "build", &a->build, &b->build, error) &&
           read_hook(arguments, "prepare", &a->prepare, &b->prepare, error) &&
           read_hook(arguments, "cleanup", &a->cleanup, &b->cleanup, error) &&
           read_hook(arguments, "ready", &a->ready, &b->ready, error) &&
           read_hook(arguments, "load", &a->load, &b->load, error);
}

static bool has_placeholder(const struct side_commands *side)
{
    const char *texts[] = {side->command, side->prepare, side->load};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i] && strstr(texts[i], INPUT_PLACEHOLDER))
            return true;
    return false;
}

static void append_placeholder(struct side_commands *side)
{
    const char **text = side->load ? &side->load : &side->command;
    g_autofree char *longer = g_strconcat(*text, " " INPUT_PLACEHOLDER, NULL);
    *text = name_intern_raw(longer);
}

static bool read_inputs(struct plan *plan, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &text, &length, error)) {
        g_prefix_error(error, "--inputs: ");
        return false;
    }
    size_t start = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    g_auto(GStrv) lines = g_strsplit_set(text + start, "\r\n", -1);
    for (char **line = lines; *line; line++)
        if (!is_blank(*line))
            g_ptr_array_add(plan->inputs, g_strdup(*line));
    if (!plan->inputs->len || strlen(text) != length)
        return fail(error, "%s lists no inputs. --inputs takes a text file with one on each line.",
                    path);
    if (!has_placeholder(&plan->a) && !has_placeholder(&plan->b)) {
        append_placeholder(&plan->a);
        append_placeholder(&plan->b);
    }
    return true;
}

static bool read_patterns(struct plan *plan, GError **error)
{
    const char *work = arguments_value(plan->arguments, "work-from");
    const char *metric = arguments_value(plan->arguments, "metric-from");
    if (work && arguments_has(plan->arguments, "work"))
        return fail(error, "--work and --work-from both give the work. Use one of them.");
    if (metric && (plan->duet || arguments_has(plan->arguments, "metric")))
        return fail(error, "--%s and --metric-from both choose the outcome. Use one of them.",
                    plan->duet ? "duet" : "metric");
    return output_patterns_init(&plan->patterns, work, metric, error);
}

/* Under --git, nothing is added to the user's tree unless they ask for it. */
static const char *default_directory(const struct arguments *arguments)
{
    const char *name = planned_run_default_directory("ab");
    g_autofree char *outside = g_build_filename(checkout_parent_directory(), name, NULL);
    return arguments_has(arguments, "git") ? name_intern_raw(outside) : name;
}

bool plan_read(struct plan *plan, const struct arguments *arguments, GError **error)
{
    const char *directory = arguments_value(arguments, "output");
    const char *inputs = arguments_value(arguments, "inputs");
    *plan = (struct plan){
        .arguments = arguments,
        .directory = directory && *directory ? directory : default_directory(arguments),
        .warmups = 1,
        .time_limit = INFINITY,
        .timeout = INFINITY,
        .control = arguments_has(arguments, "control"),
        .duet = arguments_has(arguments, "duet"),
        .ignores_failure = arguments_has(arguments, "ignore-failure"),
        .revisions = arguments_value(arguments, "git"),
        .inputs = g_ptr_array_new_with_free_func(g_free),
        .environment = settings_environment(arguments_values(arguments, "label"), error),
    };
    return plan->environment && read_sides(&plan->a, &plan->b, arguments, error) &&
           read_count(arguments, "runs", 1, &plan->pairs, error) &&
           read_count(arguments, "warmup", 0, &plan->warmups, error) &&
           read_time(arguments, "time-limit", &plan->time_limit, error) &&
           read_time(arguments, "timeout", &plan->timeout, error) &&
           (!inputs || read_inputs(plan, inputs, error)) && read_patterns(plan, error);
}

void plan_deinit(struct plan *plan)
{
    g_clear_pointer(&plan->inputs, g_ptr_array_unref);
    output_patterns_deinit(&plan->patterns);
    g_strfreev(plan->environment);
}

const char *plan_input(const struct plan *plan, unsigned pair)
{
    return plan->inputs->len ? plan->inputs->pdata[pair % plan->inputs->len] : NULL;
}

double plan_budget(const struct plan *plan)
{
    return isfinite(plan->time_limit) ? PLANNED_SHARE * plan->time_limit : DEFAULT_BUDGET_SECONDS;
}
