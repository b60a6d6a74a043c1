#include "base/each.h"
#include "base/format.h"
#include "cli/inputs.h"
#include "cmd/commands.h"
#include "model/label_query.h"
#include "model/labels.h"
#include "push/loop.h"
#include "select/range.h"

#define DEFAULT_INTERVAL "15s"
#define DEFAULT_RETRIES "5"

enum {
    MOST_RETRIES = 100,
    LONGEST_INTERVAL_SECONDS = 1800,
};

static const struct option_spec options[] = {
    {"pyroscope", 0, "URL", "the server; there is no default"},
    {"service", 0, "NAME", "the service's name (default: the program's)"},
    {"label", 0, "KEY=VALUE", "add a label to every profile"},
    {"follow", 0, NULL, "keep sending what is new, until the program ends"},
    {"interval", 0, "TIME", "how often --follow sends (default: " DEFAULT_INTERVAL ")"},
    {"now", 0, NULL, "file an old recording under the present time"},
    {"retries", 0, "N", "how often to try a busy server again (default: " DEFAULT_RETRIES ")"},
    {0},
};

static struct profile *load(const void *arguments, GError **error)
{
    g_auto(Sides) sides = {0};
    return inputs_load_sides(&sides, arguments, 0, INPUT_TO_EXPORT, error)
               ? g_steal_pointer(&sides.a)
               : NULL;
}

static bool parse_interval(const struct arguments *arguments, double *interval, GError **error)
{
    const char *text = arguments_value(arguments, "interval");
    if (!arguments_has(arguments, "follow"))
        return !text || fail(error, "--interval needs --follow.");
    if (arguments_has(arguments, "range"))
        return fail(error, "--follow sends all that is new, so it does not go with --range.");
    return (range_parse_duration(text ?: DEFAULT_INTERVAL, interval) && *interval > 0 &&
            *interval <= LONGEST_INTERVAL_SECONDS) ||
           fail(error, "--interval needs a time of at most 30m, such as 15s, not '%s'.", text);
}

static bool parse_labels(const struct arguments *arguments, const char **labels, GError **error)
{
    struct label_query query;
    label_query_init(&query);
    bool valid = true;
    FOR_EACH (const char, label, arguments_values(arguments, "label"))
        valid = valid && label_query_add(&query, label, error);
    *labels = labels_merge(query.text->str, NULL);
    label_query_deinit(&query);
    return valid;
}

static bool parse_server(const struct arguments *arguments, struct pyroscope *pyroscope,
                         GError **error)
{
    const char *url = arguments_value(arguments, "pyroscope");
    const char *text = arguments_value(arguments, "retries") ?: DEFAULT_RETRIES;
    guint64 retries;
    pyroscope->service = arguments_value(arguments, "service");
    pyroscope->as_now = arguments_has(arguments, "now");
    if (!url)
        return fail(error, "push needs a server: --pyroscope URL. There is no default.");
    if (pyroscope->service && !*pyroscope->service)
        return fail(error, "--service needs a name.");
    if (!g_ascii_string_to_unsigned(text, 10, 0, MOST_RETRIES, &retries, NULL))
        return fail(error, "--retries needs a number from 0 to %d, not '%s'.", MOST_RETRIES, text);
    return parse_labels(arguments, &pyroscope->labels, error) &&
           ingest_client_init(&pyroscope->client, url, (unsigned)retries, error);
}

static int run(const struct arguments *arguments, GError **error)
{
    g_auto(Pyroscope) pyroscope;
    pyroscope_init(&pyroscope);
    double interval = 0;
    if (!parse_interval(arguments, &interval, error) ||
        !parse_server(arguments, &pyroscope, error) ||
        !push_loop(&pyroscope, load, arguments, interval, error))
        return EXIT_BAD_INPUT;
    printf("Sent %s.\n", format_counted(pyroscope.accepted, "profile"));
    return EXIT_DONE;
}

const struct command command_push = {
    .name = "push",
    .summary = "Send profiles to a Pyroscope server",
    .operands = "INPUT",
    .min_operands = 1,
    .max_operands = 1,
    .options = {options, input_option_specs},
    .examples =
        "shiftprof push --pyroscope https://pyroscope.example.com after\n"
        "shiftprof push --pyroscope \"$URL\" --follow --service store --label region=eu live\n",
    .run = run,
};
