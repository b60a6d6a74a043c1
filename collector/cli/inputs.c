#include "cli/inputs.h"

#include "base/each.h"
#include "base/notice.h"
#include "classify/classify.h"
#include "input/input.h"
#include "select/filter.h"
#include "select/grouping.h"
#include "select/range.h"
#include "symbols/printed_name.h"

const struct option_spec input_option_specs[] = {
    {"state", 0, "STATE,...", "only these states; -STATE for all but one"},
    {"focus", 0, "REGEX", "only call paths through such a function or source file"},
    {"ignore", 0, "REGEX", "drop call paths through such a function or source file"},
    {"hide", 0, "REGEX", "leave such frames out, and give their time to their callers"},
    {"thread", 0, "REGEX|TID", "only these threads"},
    {"where", 0, "KEY=VALUE", "only runs and threads with this label"},
    {"range", 0, "FROM..TO", "only this span, such as 2s..5s, or -10m.. for the end"},
    {"by", 0, "GROUP",
     "function, file, module, namespace, thread, process, lock, op, state or label:KEY"},
    {"column", 0, "NAME", "time, on_cpu, calls, allocated_bytes, allocations, or a file's own"},
    {"unit", 0, "UNIT", "what a folded file's weights are: samples, us, ms, bytes..."},
    {"merge", 0, NULL, "pool runs even if their builds, commands or settings differ"},
    {0},
};

const struct option_spec input_side_option_specs[] = {
    {"range-a", 0, "FROM..TO", "a range for side A alone"},
    {"range-b", 0, "FROM..TO", "a range for side B alone"},
    {"where-a", 0, "KEY=VALUE", "a label for side A alone"},
    {"where-b", 0, "KEY=VALUE", "a label for side B alone"},
    {0},
};

/* What the options ask of one side. */
struct request {
    struct filter filter;
    struct range range; /* its text is NULL if there is none */
    struct grouping grouping;
};

typedef struct request Request;

static void request_deinit(struct request *request)
{
    if (request->filter.threads)
        filter_deinit(&request->filter);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_deinit)

static const char *const side_names[] = {NULL, "a", "b"};
static const char *const range_options[] = {"range", "range-a", "range-b"};
static const char *const where_options[] = {"where", "where-a", "where-b"};

static bool parse_states(unsigned *states, const GPtrArray *lists, GError **error)
{
    g_autoptr(GString) all = g_string_new(NULL);
    FOR_EACH (const char, list, lists)
        g_string_append_printf(all, "%s%s", all->len ? "," : "", list);
    return !lists->len || filter_parse_states(all->str, states, error);
}

static bool parse_patterns(GPtrArray *patterns, const GPtrArray *texts, GError **error)
{
    FOR_EACH (const char, text, texts) {
        struct pattern *pattern = pattern_create(text, error);
        if (!pattern)
            return false;
        if (strchr(text, '<')) /* a template's instance, as a debugger prints it */
            pattern_add_name(pattern, printed_name_parse(text).name);
        g_ptr_array_add(patterns, pattern);
    }
    return true;
}

static bool parse_labels(struct label_query *query, const GPtrArray *texts, GError **error)
{
    FOR_EACH (const char, text, texts)
        if (!label_query_add(query, text, error))
            return false;
    return true;
}

static bool parse_filter(struct filter *filter, const struct arguments *arguments,
                         enum input_side side, GError **error)
{
    return parse_states(&filter->states, arguments_values(arguments, "state"), error) &&
           parse_patterns(filter->threads, arguments_values(arguments, "thread"), error) &&
           parse_patterns(filter->focus, arguments_values(arguments, "focus"), error) &&
           parse_patterns(filter->ignore, arguments_values(arguments, "ignore"), error) &&
           parse_patterns(filter->hide, arguments_values(arguments, "hide"), error) &&
           parse_labels(&filter->where, arguments_values(arguments, "where"), error) &&
           (side == INPUT_ONLY ||
            parse_labels(&filter->where, arguments_values(arguments, where_options[side]), error));
}

/* `request` needs request_deinit() whatever the result. */
static bool request_parse(struct request *request, const struct arguments *arguments,
                          enum input_side side, GError **error)
{
    *request = (struct request){0};
    filter_init(&request->filter);
    const char *range =
        arguments_value(arguments, range_options[side]) ?: arguments_value(arguments, "range");
    const char *by = arguments_value(arguments, "by");
    return parse_filter(&request->filter, arguments, side, error) &&
           (!range || range_parse(&request->range, range, error)) &&
           (!by || grouping_parse(&request->grouping, by, error));
}

bool inputs_check_options(const struct arguments *arguments, GError **error)
{
    for (enum input_side side = INPUT_ONLY; side <= INPUT_AFTER; side++) {
        g_auto(Request) request;
        if (!request_parse(&request, arguments, side, error))
            return false;
    }
    return true;
}

static bool has_sites(const struct profile *profile)
{
    FOR_EACH (struct run, run, profile->runs)
        if (run->sites->len)
            return true;
    return false;
}

/* A filtered result says so, since its reader may not have seen the command line. */
static void warn_of_filters(struct profile *profile, const struct arguments *arguments,
                            const struct request *request)
{
    static const char *const filters[] = {"state", "thread", "focus", "ignore"};
    g_autoptr(GString) given = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
        FOR_EACH (const char, value, arguments_values(arguments, filters[i]))
            g_string_append_printf(given, " --%s %s", filters[i], value);
    if (request->filter.where.text->len)
        g_string_append_printf(given, " --where %s", request->filter.where.text->str);
    if (request->range.text)
        g_string_append_printf(given, " --range %s", request->range.text);

    if (given->len && !has_sites(profile))
        warnings_add(profile->warnings, WARNING_EMPTY, "With%s, nothing is left.", given->str);
    else if (profile->partial || profile->ranged)
        warnings_add(profile->warnings, WARNING_FILTERED,
                     "With%s, only part of the profile is shown.", given->str);
}

static struct profile *read_side(struct request *request, const struct arguments *arguments,
                                 const char *path, enum input_side side, enum input_use use,
                                 bool with_events, GError **error)
{
    if (!request_parse(request, arguments, side, error))
        return NULL;
    struct input_options options = {
        .with_events = with_events || request->range.text || arguments_has(arguments, "html"),
        .merge = arguments_has(arguments, "merge"),
        .keeps_spelling = use == INPUT_TO_EXPORT && side == INPUT_ONLY,
        .where = &request->filter.where,
        .column = arguments_value(arguments, "column"),
        .side = side_names[side],
        .unit = arguments_value(arguments, "unit"),
    };
    g_autoptr(Profile) profile = input_load(path, &options, error);
    /* The range comes before the filters: a window is cut from whole ledgers. */
    if (!profile || (request->range.text && !range_apply(&request->range, profile, error)))
        return NULL;
    return g_steal_pointer(&profile);
}

static bool select_from(struct profile *profile, struct request *request,
                        const struct arguments *arguments, enum input_use use, GError **error)
{
    if (!filter_apply(&request->filter, profile, error))
        return false;
    warn_of_filters(profile, arguments, request);
    request->grouping.keeps_paths = use == INPUT_TO_EXPORT;
    grouping_apply(&request->grouping, profile);
    return true;
}

struct profile *inputs_load(const struct arguments *arguments, const char *path,
                            enum input_side side, bool with_events, GError **error)
{
    g_auto(Request) request;
    g_autoptr(Profile) profile =
        read_side(&request, arguments, path, side, INPUT_TO_SHOW, with_events, error);
    if (!profile)
        return NULL;
    classify(profile, NULL);
    return select_from(profile, &request, arguments, INPUT_TO_SHOW, error)
               ? g_steal_pointer(&profile)
               : NULL;
}

bool inputs_load_paths(struct sides *sides, const struct arguments *arguments, const char *a,
                       const char *b, enum input_use use, GError **error)
{
    g_auto(Request) before;
    g_auto(Request) after = {0};
    if (!(sides->a =
              read_side(&before, arguments, a, b ? INPUT_BEFORE : INPUT_ONLY, use, false, error)) ||
        (b && !(sides->b = read_side(&after, arguments, b, INPUT_AFTER, use, false, error))))
        return false;
    classify(sides->a, sides->b);
    return select_from(sides->a, &before, arguments, use, error) &&
           (!b || select_from(sides->b, &after, arguments, use, error));
}

static bool has_side_options(const struct arguments *arguments)
{
    for (const struct option_spec *option = input_side_option_specs; option->name; option++)
        if (arguments_has(arguments, option->name))
            return true;
    return false;
}

bool inputs_has_two_sides(const struct arguments *arguments, const char *path)
{
    return has_side_options(arguments) ||
           (!arguments_has(arguments, "column") && input_has_two_sides(path));
}

void sides_deinit(struct sides *sides)
{
    profile_destroy(sides->a);
    profile_destroy(sides->b);
}

bool inputs_load_sides(struct sides *sides, const struct arguments *arguments, unsigned first,
                       enum input_use use, GError **error)
{
    const char *a = arguments_operand(arguments, first);
    const char *b = arguments_operand(arguments, first + 1);
    bool to_export = use == INPUT_TO_EXPORT;
    if (!b && (to_export ? has_side_options(arguments) : inputs_has_two_sides(arguments, a)))
        b = a;
    if (!inputs_load_paths(sides, arguments, a, b, use, error))
        return false;
    if (sides->b && sides->a->unit != sides->b->unit && !arguments_has(arguments, "relative"))
        return fail(error,
                    "%s is in %s and %s in %s. Compare their shares with top --relative, or "
                    "give a folded file's unit with --unit.",
                    a, sides->a->unit, b, sides->b->unit);
    return true;
}

GPtrArray *sides_warnings(const struct sides *sides)
{
    GPtrArray *all = warnings_create();
    warnings_add_sides(all, sides->a->warnings, (sides->b ?: sides->a)->warnings);
    return all;
}

void inputs_notice_warnings(const GPtrArray *warnings)
{
    FOR_EACH (struct warning, warning, warnings)
        if (warning_level(warning->code) != LEVEL_EXPECTED)
            notice("%s", warning->message);
}
