#include "launch/work_finder.h"

#include <math.h>

enum {
    LONGEST_LINE = 64 * 1024 /* the rest of a longer one is not searched */
};

GRegex *work_pattern_compile(const char *text, GError **error)
{
    /* Raw, because a program's output need not be UTF-8. */
    GRegex *pattern = g_regex_new(text, G_REGEX_RAW, 0, error);
    if (!pattern)
        g_prefix_error(error, "--work-from: ");
    return pattern;
}

double work_parse(const char *text)
{
    g_autoptr(GString) digits = g_string_new(text);
    if (g_regex_match_simple("^\\s*\\d{1,3}(,\\d{3})+(\\.\\d*)?$", text, G_REGEX_RAW, 0))
        g_string_replace(digits, ",", "", 0);
    char *end = NULL;
    double work = g_ascii_strtod(digits->str, &end);
    return !*end && isfinite(work) && work > 0 ? work : NAN;
}

void work_finder_init(struct work_finder *finder, GRegex *pattern)
{
    *finder = (struct work_finder){pattern, g_string_new(NULL), NAN};
}

static void end_line(struct work_finder *finder)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (finder->line->len && g_regex_match_full(finder->pattern, finder->line->str,
                                                (gssize)finder->line->len, 0, 0, &match, NULL)) {
        int group = g_regex_get_capture_count(finder->pattern) > 0 ? 1 : 0;
        g_autofree char *text = g_match_info_fetch(match, group);
        double work = text ? work_parse(text) : NAN;
        if (!isnan(work))
            finder->work = work;
    }
    g_string_truncate(finder->line, 0);
}

void work_finder_feed(struct work_finder *finder, const char *bytes, size_t length)
{
    for (size_t i = 0; finder->pattern && i < length; i++) {
        if (bytes[i] == '\n' || bytes[i] == '\r')
            end_line(finder);
        else if (finder->line->len < LONGEST_LINE)
            g_string_append_c(finder->line, bytes[i]);
    }
}

void work_finder_deinit(struct work_finder *finder)
{
    g_string_free(finder->line, TRUE);
}

double work_finder_result(struct work_finder *finder)
{
    end_line(finder);
    return finder->work;
}
