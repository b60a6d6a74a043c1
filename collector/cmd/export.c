#include "base/format.h"
#include "cli/destination.h"
#include "cli/inputs.h"
#include "cmd/commands.h"
#include "export/folded.h"
#include "export/pprof.h"
#include "render/json/json.h"

#include <string.h>
#include <unistd.h>

static const struct option_spec options[] = {
    {"format", 0, "folded|pprof",
     "the default is folded, or pprof if FILE ends in .pb.gz or .pprof"},
    {"output", 'o', "FILE", "write here, not to standard output"},
    {"json", 0, NULL, "folded stacks as JSON, with times in seconds"},
    {0},
};

static bool choose_format(const struct arguments *arguments, bool *as_pprof, GError **error)
{
    const char *path = arguments_value(arguments, "output") ?: "-";
    const char *format = arguments_value(arguments, "format");
    *as_pprof = format ? strcmp(format, "pprof") == 0
                       : g_str_has_suffix(path, ".pb.gz") || g_str_has_suffix(path, ".pprof");
    if (!*as_pprof)
        return !format || strcmp(format, "folded") == 0 ||
               fail(error, "there is no format '%s'. Choose folded or pprof.", format);
    if (arguments_has(arguments, "json"))
        return fail(error, "--json is a form of folded stacks, so it does not go with pprof.");
    if (strcmp(path, "-") == 0 && isatty(STDOUT_FILENO))
        return fail(error, "pprof's format is binary. Name a file with -o, or use a pipe.");
    return true;
}

static void write_pprof(FILE *out, const struct profile *profile)
{
    g_autoptr(GBytes) file = pprof_export(profile);
    fwrite(g_bytes_get_data(file, NULL), 1, g_bytes_get_size(file), out);
}

static void write_folded(FILE *out, const struct sides *sides, const GPtrArray *warnings,
                         bool as_json)
{
    g_autoptr(GPtrArray) paths = paths_total(sides->a, sides->b);
    unsigned columns = sides->b ? 2 : 1;
    bool are_times = profile_is_in_seconds(sides->a);
    if (!as_json) {
        folded_write(out, paths, columns, are_times);
        return;
    }
    json_t *document = json_document();
    json_object_set_new(document, "basis", json_string("per_run"));
    json_object_set_new(document, "unit", json_from_name(sides->a->unit));
    json_object_set_new(document, "stacks", folded_json(paths, columns, are_times));
    json_object_set_new(document, "warnings", json_from_warnings(warnings));
    json_print(document, out);
}

/* Both formats hold whole numbers, which suits times and counts but not, say, 0.3 of a second. */
static void warn_of_rounding(const struct profile *profile, GPtrArray *warnings)
{
    const double tolerable = 0.01;
    double error = paths_rounding_error(profile);
    if (error > tolerable)
        warnings_add(warnings, WARNING_ROUNDED,
                     "Whole numbers change the weights of %s by %s. If they are times, say "
                     "in what with --unit.",
                     profile->source, format_share(error));
}

static int run(const struct arguments *arguments, GError **error)
{
    const char *path = arguments_value(arguments, "output");
    bool as_pprof, as_json = arguments_has(arguments, "json");
    g_auto(Sides) sides = {0};
    if (!choose_format(arguments, &as_pprof, error) ||
        !inputs_load_sides(&sides, arguments, 0, INPUT_TO_EXPORT, error))
        return EXIT_BAD_INPUT;
    if (as_pprof && sides.b) {
        fail(
            error,
            "a pprof file holds one profile. Export each side, then: go tool pprof -diff_base A B");
        return EXIT_BAD_INPUT;
    }
    struct destination destination;
    if (!destination_open(&destination, arguments, path, error))
        return EXIT_BAD_INPUT;

    g_autoptr(GPtrArray) warnings = sides_warnings(&sides);
    if (!as_json) {
        warn_of_rounding(sides.a, warnings);
        warn_of_rounding(sides.b ?: sides.a, warnings);
        inputs_notice_warnings(warnings);
    }
    if (as_pprof)
        write_pprof(destination.out, sides.a);
    else
        write_folded(destination.out, &sides, warnings, as_json);
    return destination_close(&destination, error) ? EXIT_DONE : EXIT_BAD_INPUT;
}

const struct command command_export = {
    .name = "export",
    .summary = "Write folded stacks or pprof, for other tools to read",
    .operands = "INPUT [INPUT]",
    .min_operands = 1,
    .max_operands = 2,
    .options = {options, input_option_specs, input_side_option_specs},
    .examples = "shiftprof export --format folded --state cpu before > cpu.folded\n"
                "shiftprof export --format folded before after > diff.folded\n"
                "shiftprof export --format pprof -o after.pb.gz after\n",
    .run = run,
};
