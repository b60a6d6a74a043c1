#include "input/import/lines.h"

#include "base/format.h"
#include "base/name.h"
#include "input/import/bounds.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

enum {
    DOS_END_OF_FILE = 0x1a,
    QUOTED_BYTES = 60,
};

void lines_init(struct lines *lines, GBytes *content, const char *path)
{
    size_t size;
    const char *data = g_bytes_get_data(content, &size);
    *lines =
        (struct lines){.path = path, .next = data, .end = data + size, .line = g_string_new(NULL)};
}

void lines_deinit(struct lines *lines)
{
    g_string_free(lines->line, true);
}

/* A file that was converted twice has "\r\r\n". */
static const char *after_line_ending(const char *at, const char *end)
{
    static const char *const endings[] = {"\r\r\n", "\r\n", "\r", "\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        size_t length = strlen(endings[i]);
        if ((size_t)(end - at) >= length && memcmp(at, endings[i], length) == 0)
            return at + length;
    }
    return end;
}

/* What editors add: a byte-order mark, which joined files have in the middle, and no-break spaces.
 */
static void tidy(GString *line)
{
    if (g_str_has_prefix(line->str, BYTE_ORDER_MARK))
        g_string_erase(line, 0, strlen(BYTE_ORDER_MARK));
    if (!strstr(line->str, NO_BREAK_SPACE))
        return;
    g_auto(GStrv) parts = g_strsplit(line->str, NO_BREAK_SPACE, -1);
    g_autofree char *spaced = g_strjoinv(" ", parts);
    g_string_assign(line, spaced);
}

char *lines_next(struct lines *lines)
{
    if (lines->next == lines->end)
        return NULL;
    const char *start = lines->next, *stop = start;
    while (stop < lines->end && *stop != '\n' && *stop != '\r')
        stop++;
    lines->number++;
    lines->too_long = stop - start > IMPORT_MAX_LINE_BYTES;
    lines->next = lines->too_long ? lines->end : after_line_ending(stop, lines->end);
    if (lines->too_long)
        return NULL;

    g_string_truncate(lines->line, 0);
    g_string_append_len(lines->line, start,
                        stop - start - (stop > start && stop[-1] == DOS_END_OF_FILE));
    tidy(lines->line);
    if (!lines->first_not_utf8 && !g_utf8_validate(lines->line->str, -1, NULL))
        lines->first_not_utf8 = lines->number;
    return g_strchomp(lines->line->str);
}

void lines_skip(struct lines *lines)
{
    if (lines->skipped++)
        return;
    const char *text = lines->line->str + strspn(lines->line->str, " \t");
    lines->first_skipped = lines->number;
    lines->first_skipped_text =
        name_printf("%.*s%s", QUOTED_BYTES, text, strlen(text) > QUOTED_BYTES ? "..." : "");
}

bool lines_fail(const struct lines *lines, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, "%s, line %zu: %s", lines->path, lines->number, cause);
}

bool lines_finish(const struct lines *lines, size_t understood, GPtrArray *warnings, GError **error)
{
    if (lines->too_long)
        return lines_fail(lines, error, "it is longer than the limit of %d MiB. Is this a profile?",
                          IMPORT_MAX_LINE_BYTES / MEBIBYTE);
    if (lines->skipped > understood)
        return fail(error,
                    "%s, line %zu: '%s' is neither a folded stack (such as 'main;parse 12') "
                    "nor perf script's text, and nor is most of the file. Is it a profile?",
                    lines->path, lines->first_skipped, lines->first_skipped_text);
    if (!understood)
        return fail(error, "%s holds no samples. Check that the profiler which wrote it finished.",
                    lines->path);
    if (lines->first_not_utf8)
        warnings_add(warnings, WARNING_AMBIGUOUS,
                     "%s is not UTF-8, from line %zu, so some names show \ufffd. Save it as UTF-8.",
                     lines->path, lines->first_not_utf8);
    if (lines->skipped)
        warnings_add(warnings, WARNING_SKIPPED,
                     "Skipped %s of %s that could not be read, from line %zu: '%s'.",
                     format_counted((double)lines->skipped, "line"), lines->path,
                     lines->first_skipped, lines->first_skipped_text);
    return true;
}
