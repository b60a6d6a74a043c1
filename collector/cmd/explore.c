/* top, peek and list: one breakdown by function, in three degrees of detail. */
#include "base/each.h"
#include "base/name.h"
#include "cli/inputs.h"
#include "cmd/commands.h"
#include "input/source_text.h"
#include "render/json/results.h"
#include "render/terminal.h"
#include "symbols/printed_name.h"

#include <string.h>

enum {
    ROWS_SHOWN = 20,
    FUNCTIONS_IN_DETAIL = 5,
};

static const struct option_spec explore_option_specs[] = {
    {"limit", 'n', "N", "show this many functions; 0 for all"},
    {"sort", 0, "self|total", "which figure, or which change, puts them in order"},
    {"relative", 0, NULL, "compare shares of each side's whole, not amounts"},
    {"json", 0, NULL, "print JSON, with all functions unless there is a limit"},
    {0},
};

static bool parse_order(const struct arguments *arguments, struct breakdown_options *options,
                        GError **error)
{
    const char *order = arguments_value(arguments, "sort")
                            ?: options->detail == DETAIL_NONE ? "self"
                                                              : "total";
    options->order = strcmp(order, "self") == 0 ? EXTENT_SELF : EXTENT_TOTAL;
    return options->order == EXTENT_SELF || strcmp(order, "total") == 0 ||
           fail(error, "cannot sort by '%s'. Choose self or total.", order);
}

static bool parse_limit(const struct arguments *arguments, enum breakdown_detail detail,
                        guint64 *limit, GError **error)
{
    const char *text = arguments_value(arguments, "limit");
    *limit = arguments_has(arguments, "json") ? 0
             : detail == DETAIL_NONE          ? ROWS_SHOWN
                                              : FUNCTIONS_IN_DETAIL;
    return !text || g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT, limit, NULL) ||
           fail(error, "--limit needs a whole number, not '%s'.", text);
}

static bool fail_no_match(const struct sides *sides, const struct pattern *pattern, GError **error)
{
    g_autoptr(Breakdown) all = breakdown_create(sides->a, sides->b, &(struct breakdown_options){0});
    g_autofree const char **names = g_new0(const char *, all->functions->len + 1);
    for (unsigned i = 0; i < all->functions->len; i++)
        names[i] = ((struct row *)all->functions->pdata[i])->key.function;
    const char *meant = name_suggest(pattern_text(pattern), names);
    return fail(error, "no %s with any time in %s%s%s matches '%s'. %s",
                profile_frame_kind(sides->a), sides->a->source, sides->b ? " or " : "",
                sides->b ? sides->b->source : "", pattern_text(pattern),
                meant ? name_printf("Did you mean '%s'?", meant)
                      : "See what there is with shiftprof top.");
}

static GHashTable *find_sources(const struct breakdown_view *view, const GPtrArray *directories)
{
    GHashTable *sources =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)source_text_destroy);
    for (unsigned i = 0; view->breakdown->options.detail == DETAIL_LINES && i < view->shown; i++) {
        const struct row *function = view->breakdown->functions->pdata[i];
        FOR_EACH (struct row, line, function->parts[ROW_LINE]) {
            const char *file = line->key.other;
            if (file && !g_hash_table_contains(sources, file))
                g_hash_table_insert(sources, (void *)file, source_text_find(file, directories));
        }
    }
    return sources;
}

static void show(const struct arguments *arguments, const struct breakdown *breakdown,
                 guint64 limit, const GPtrArray *warnings)
{
    unsigned count = breakdown->functions->len;
    struct breakdown_view view = {breakdown, limit ? MIN(limit, count) : count, NULL, warnings};
    g_autoptr(GHashTable) sources = find_sources(&view, arguments_values(arguments, "source"));
    view.sources = sources;
    if (arguments_has(arguments, "json")) {
        json_print(breakdown_json(&view), stdout);
    } else {
        g_autoptr(GPtrArray) document = report_breakdown(&view);
        terminal_print(document, stdout);
    }
}

/* With any detail, the first operand is the pattern of the functions to show. */
static int explore(const struct arguments *arguments, enum breakdown_detail detail, GError **error)
{
    bool has_pattern = detail != DETAIL_NONE;
    g_autoptr(Pattern) pattern =
        has_pattern ? pattern_create(arguments_operand(arguments, 0), error) : NULL;
    struct breakdown_options options = {detail, pattern,
                                        .relative = arguments_has(arguments, "relative")};
    guint64 limit;
    g_auto(Sides) sides = {0};
    if ((has_pattern && !pattern) || !parse_order(arguments, &options, error) ||
        !parse_limit(arguments, detail, &limit, error) ||
        !inputs_load_sides(&sides, arguments, has_pattern, INPUT_TO_SHOW, error))
        return EXIT_BAD_INPUT;

    g_autoptr(Breakdown) breakdown = breakdown_create(sides.a, sides.b, &options);
    if (pattern && !breakdown->functions->len) {
        /* It may be no expression, but a name as a debugger prints it. */
        pattern_add_name(pattern, printed_name_parse(pattern_text(pattern)).name);
        breakdown_destroy(breakdown);
        breakdown = breakdown_create(sides.a, sides.b, &options);
    }
    if (pattern && !breakdown->functions->len) {
        fail_no_match(&sides, pattern, error);
        return EXIT_BAD_INPUT;
    }
    g_autoptr(GPtrArray) warnings = sides_warnings(&sides);
    show(arguments, breakdown, limit, warnings);
    return EXIT_DONE;
}

static int top(const struct arguments *arguments, GError **error)
{
    return explore(arguments, DETAIL_NONE, error);
}

const struct command command_top = {
    .name = "top",
    .summary = "Show functions by self and total time, or by the change in them",
    .operands = "INPUT [INPUT]",
    .min_operands = 1,
    .max_operands = 2,
    .options = {explore_option_specs, input_option_specs, input_side_option_specs},
    .examples = "shiftprof top --state cpu before\n"
                "shiftprof top --state lock --by lock after\n"
                "shiftprof top --relative before after\n"
                "shiftprof top --range-a -20m..-10m --range-b -10m.. service\n",
    .run = top,
};

static int peek(const struct arguments *arguments, GError **error)
{
    return explore(arguments, DETAIL_CALLS, error);
}

const struct command command_peek = {
    .name = "peek",
    .summary = "Show the callers and callees of the functions that match",
    .operands = "REGEX INPUT [INPUT]",
    .min_operands = 2,
    .max_operands = 3,
    .options = {explore_option_specs, input_option_specs, input_side_option_specs},
    .examples = "shiftprof peek fdatasync before\n"
                "shiftprof peek '^store$' before after\n",
    .run = peek,
};

static const struct option_spec list_option_specs[] = {
    {"source", 0, "DIRECTORY", "look for source files here first"},
    {0},
};

static int list(const struct arguments *arguments, GError **error)
{
    return explore(arguments, DETAIL_LINES, error);
}

const struct command command_list = {
    .name = "list",
    .summary = "Show the source lines of the functions that match",
    .operands = "REGEX INPUT [INPUT]",
    .min_operands = 2,
    .max_operands = 3,
    .options = {list_option_specs, explore_option_specs, input_option_specs,
                input_side_option_specs},
    .examples = "shiftprof list parse before\n"
                "shiftprof list --source ~/src/app store before after\n",
    .run = list,
};
