#include "input/import/folded.h"

#include "base/format.h"
#include "base/name.h"
#include "input/import/builder.h"
#include "input/import/lines.h"
#include "symbols/printed_name.h"

#include <math.h>
#include <string.h>

#define BLANKS " \t"

/* Far past any real weight, and small enough that sums stay finite. */
#define LARGEST_WEIGHT 1e20

enum column {
    COLUMN_ONLY,
    COLUMN_A,
    COLUMN_B,
};

struct reader {
    struct builder *builder;
    struct lines *lines;
    enum column column;
    double scale; /* from the file's weights to the profile's unit */
    bool weights_are_samples, keeps_spelling;
    GHashTable *frames; /* by their text */
    size_t stacks;
    size_t two_number_lines, first_two_number_line;
};

/* A frame can begin with '#' too, as in Ruby's "#<Class:Store>;load". */
static bool is_comment(const char *line)
{
    size_t marker = *line == '#' ? strspn(line, "#") : g_str_has_prefix(line, "//") ? 2 : 0;
    return marker && (g_ascii_isspace(line[marker]) || !strchr(line, ';'));
}

/* The next line that should hold a stack, without its indentation or a spreadsheet's quotes. */
static char *next_record(struct lines *lines)
{
    for (char *line; (line = lines_next(lines));) {
        line += strspn(line, BLANKS);
        size_t length = strlen(line);
        if (length > 2 && line[0] == '"' && line[length - 1] == '"') {
            line[length - 1] = '\0';
            line++;
        }
        if (*line && !is_comment(line))
            return line;
    }
    return NULL;
}

static char *last_word(char *line)
{
    char *word = line + strlen(line);
    while (word > line && !g_ascii_isspace(word[-1]))
        word--;
    return word;
}

static bool parse_weight(const char *word, double *weight)
{
    char *end;
    *weight = g_ascii_strtod(word, &end);
    return end != word && !*end && !word[strspn(word, "0123456789.+-eE")] &&
           fabs(*weight) <= LARGEST_WEIGHT;
}

/* Cuts a weight off the end of a line that has more to it. */
static bool take_weight(char *line, double *weight)
{
    char *word = last_word(line);
    if (word == line || !parse_weight(word, weight))
        return false;
    *word = '\0';
    g_strchomp(line);
    return true;
}

static bool ends_with_weight(char *line)
{
    double weight;
    const char *word = last_word(line);
    return word != line && parse_weight(word, &weight);
}

/* The first line with two weights, or 0 if some line has just one. */
static size_t first_of_two_columns(GBytes *content)
{
    g_auto(Lines) lines;
    lines_init(&lines, content, "");
    size_t first = 0;
    double weight;
    for (char *line; (line = next_record(&lines));) {
        if (!take_weight(line, &weight))
            continue;
        if (ends_with_weight(line))
            first = first ?: lines.number;
        else if (first || strchr(line, ';')) /* before the stacks, it may be a title */
            return 0;
    }
    return first;
}

bool folded_has_two_columns(GBytes *content)
{
    return first_of_two_columns(content);
}

static const struct frame *frame_named(struct reader *reader, const char *text)
{
    const struct frame *frame = g_hash_table_lookup(reader->frames, text);
    if (!frame) {
        struct answer_item item = reader->keeps_spelling
                                      ? (struct answer_item){.name = name_intern(text)}
                                      : printed_name_parse(text);
        frame = frame_intern(
            &(struct frame){.function = item.name, .file = item.file, .line = item.line});
        g_hash_table_insert(reader->frames, g_strdup(text), (void *)frame);
    }
    return frame;
}

static bool add_stack(struct reader *reader, char *text, double weight, GError **error)
{
    size_t depth = 1;
    for (const char *at = text; (at = strchr(at, ';')); at++)
        depth++;
    const char *excess = builder_admit_stack(reader->builder, depth);
    if (excess)
        return lines_fail(reader->lines, error, "%s", excess);
    if (reader->weights_are_samples && weight != round(weight))
        return lines_fail(reader->lines, error,
                          "%g is not a number of samples. Give another --unit.", weight);

    struct site site = {
        .state = STATE_CPU,
        .imported = weight * reader->scale,
        .samples = reader->weights_are_samples ? weight : NAN,
    };
    for (char *name; (name = strsep(&text, ";"));)
        if (*g_strstrip(name))
            site.stack = stack_push(site.stack, frame_named(reader, name));
    if (weight != 0)
        builder_add(reader->builder, &site);
    reader->stacks++;
    return true;
}

/* A stack whose weight cannot be read is not junk: skipping it would change the answer. */
static bool skip_or_refuse(struct reader *reader, char *line, GError **error)
{
    const char *word = last_word(line);
    bool is_grouped = g_ascii_isdigit(*word) && !word[strspn(word, "0123456789.,'_")];
    bool is_numeric = g_ascii_isdigit(word[*word == '-']) || !isfinite(g_ascii_strtod(word, NULL));
    bool is_stack = word != line && !strchr(word, ';') &&
                    (strchr(line, ';') ? is_numeric : is_grouped && reader->stacks);
    if (is_stack)
        return lines_fail(reader->lines, error,
                          "cannot tell what the weight '%.40s' means. Write a plain "
                          "number, such as 1234 or 12.5, with no unit or thousands separator.",
                          word);
    lines_skip(reader->lines);
    return true;
}

static bool read_record(struct reader *reader, char *line, GError **error)
{
    double weight, first;
    bool is_indented = line != reader->lines->line->str;
    if (is_indented && parse_weight(line, &weight)) /* a sample in which no frame was found */
        return add_stack(reader, line + strlen(line), weight, error);
    if (!take_weight(line, &weight) ||
        (reader->column != COLUMN_ONLY && !take_weight(line, &first)))
        return skip_or_refuse(reader, line, error);
    if (reader->column == COLUMN_ONLY && ends_with_weight(line) && !reader->two_number_lines++)
        reader->first_two_number_line = reader->lines->number;
    return add_stack(reader, line, reader->column == COLUMN_A ? first : weight, error);
}

static bool choose_column(struct reader *reader, GBytes *content,
                          const struct input_options *options, GError **error)
{
    size_t line = first_of_two_columns(content);
    const char *wanted = options->column ?: options->side;
    if (!line || g_strcmp0(wanted, "last") == 0)
        reader->column = COLUMN_ONLY;
    else if (g_strcmp0(wanted, "a") == 0)
        reader->column = COLUMN_A;
    else if (g_strcmp0(wanted, "b") == 0)
        reader->column = COLUMN_B;
    else
        return fail(
            error,
            "%s, line %zu: there are two columns of weights, so this is a diff. Give it "
            "to shiftprof diff, or choose with --column a or --column b. If the first number "
            "is part of a name, use --column last.",
            reader->lines->path, line);
    return true;
}

static void choose_unit(struct reader *reader, const char *unit)
{
    double seconds = unit ? builder_time_unit(unit) : NAN;
    reader->scale = isnan(seconds) ? 1 : seconds;
    reader->weights_are_samples = g_strcmp0(unit, "samples") == 0;
    if (isnan(seconds))
        reader->builder->profile->unit = name_intern(unit ?: "units");
}

struct profile *folded_import(GBytes *content, const char *path,
                              const struct input_options *options, GError **error)
{
    g_auto(Builder) builder;
    builder_init(&builder, path, "folded");
    g_auto(Lines) lines;
    lines_init(&lines, content, path);
    g_autoptr(GHashTable) frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct reader reader = {.builder = &builder,
                            .lines = &lines,
                            .frames = frames,
                            .keeps_spelling = options->keeps_spelling};

    choose_unit(&reader, options->unit);
    if (!choose_column(&reader, content, options, error))
        return NULL;
    for (char *line; (line = next_record(&lines));)
        if (!read_record(&reader, line, error))
            return NULL;
    if (!lines_finish(&lines, reader.stacks, builder.profile->warnings, error))
        return NULL;
    if (reader.two_number_lines && !options->column)
        warnings_add(builder.profile->warnings, WARNING_AMBIGUOUS,
                     "In %s of %s, from line %zu, a number stands before the weight. It is read as "
                     "part of a name.",
                     format_counted((double)reader.two_number_lines, "line"), path,
                     reader.first_two_number_line);
    return builder_finish(&builder);
}
