#include "launch/output_reader.h"

#include "base/name.h"
#include "select/range.h"

#include <math.h>

enum {
    LONGEST_LINE = 64 * 1024 /* the rest of a longer one is not searched */
};

static bool compile(GRegex **pattern, const char *option, const char *text, GError **error)
{
    /* Raw, because a program's output need not be UTF-8. */
    if (!text || (*pattern = g_regex_new(text, G_REGEX_RAW, 0, error)))
        return true;
    g_prefix_error(error, "--%s: ", option);
    return false;
}

bool output_patterns_init(struct output_patterns *patterns, const char *work, const char *metric,
                          GError **error)
{
    *patterns = (struct output_patterns){0};
    return compile(&patterns->work, "work-from", work, error) &&
           compile(&patterns->metric, "metric-from", metric, error);
}

void output_patterns_deinit(struct output_patterns *patterns)
{
    g_clear_pointer(&patterns->work, g_regex_unref);
    g_clear_pointer(&patterns->metric, g_regex_unref);
}

const char *output_figures_lack(const struct output_figures *figures,
                                struct output_patterns patterns)
{
    if (patterns.work && isnan(figures->work))
        return name_printf("--work-from '%s'", g_regex_get_pattern(patterns.work));
    if (patterns.metric && isnan(fmax(figures->counters.reported, figures->counters.reported_time)))
        return name_printf("--metric-from '%s'", g_regex_get_pattern(patterns.metric));
    return NULL;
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

void output_reader_init(struct output_reader *reader, struct output_patterns patterns)
{
    *reader = (struct output_reader){patterns, g_string_new(NULL), {NAN, counters_unknown()}};
}

/* The match, or NULL. */
static GMatchInfo *search(GRegex *pattern, const GString *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    bool is_found =
        pattern && g_regex_match_full(pattern, line->str, (gssize)line->len, 0, 0, &match, NULL);
    return is_found ? g_steal_pointer(&match) : NULL;
}

static int figures_group(const GMatchInfo *match)
{
    return g_regex_get_capture_count(g_match_info_get_regex(match)) > 0 ? 1 : 0;
}

static void take_work(struct output_figures *figures, const GMatchInfo *match)
{
    g_autofree char *text = g_match_info_fetch(match, figures_group(match));
    double work = work_parse(text ?: "");
    figures->work = isnan(work) ? figures->work : work;
}

/* The unit is read whether or not the group takes it in: load tools change it from run to run. */
static void take_metric(struct counters *counters, const GMatchInfo *match)
{
    static GRegex *figure;
    figure = figure
                 ?: g_regex_new("^\\s*([\\d,.]+(?:e[-+]?\\d+)?) "
                                "?(?:(ns|us|\\xc2\\xb5s|ms|s)(?:ecs?|econds?)?\\b|(m)\\b)?",
                                G_REGEX_RAW, 0, NULL);
    int start = -1;
    g_autoptr(GMatchInfo) parts = NULL;
    if (!g_match_info_fetch_pos(match, figures_group(match), &start, NULL) || start < 0 ||
        !g_regex_match(figure, g_match_info_get_string(match) + start, 0, &parts))
        return;
    g_autofree char *digits = g_match_info_fetch(parts, 1),
                    *unit = g_match_info_fetch(parts, g_match_info_get_match_count(parts) - 1),
                    *one_unit = g_strconcat("1", unit, NULL);
    double number = work_parse(digits), seconds = NAN;
    if (isnan(number))
        return;
    bool is_time =
        g_match_info_get_match_count(parts) > 2 && range_parse_duration(one_unit, &seconds);
    counters->reported_time = is_time ? number * seconds : NAN;
    counters->reported = is_time ? NAN : number;
}

static void end_line(struct output_reader *reader)
{
    if (!reader->line->len)
        return;
    g_autoptr(GMatchInfo) work = search(reader->patterns.work, reader->line);
    g_autoptr(GMatchInfo) metric = search(reader->patterns.metric, reader->line);
    if (work)
        take_work(&reader->figures, work);
    if (metric)
        take_metric(&reader->figures.counters, metric);
    g_string_truncate(reader->line, 0);
}

void output_reader_feed(struct output_reader *reader, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '\n' || bytes[i] == '\r')
            end_line(reader);
        else if (reader->line->len < LONGEST_LINE)
            g_string_append_c(reader->line, bytes[i]);
    }
}

void output_reader_deinit(struct output_reader *reader)
{
    g_string_free(reader->line, TRUE);
}

struct output_figures output_reader_result(struct output_reader *reader)
{
    end_line(reader);
    return reader->figures;
}
