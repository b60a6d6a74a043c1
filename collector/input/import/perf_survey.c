#include "input/import/perf_survey.h"

#include "base/each.h"
#include "base/name.h"

#include <math.h>
#include <string.h>

enum {
    LINES_TO_JUDGE_BY = 200,
    MOST_EVENTS_LISTED = 16,
};

/* A thread's name can begin with '#' too. */
bool perf_survey_is_comment(const char *line)
{
    if (line[0] != '#')
        return false;
    struct perf_header header;
    perf_line_header(line, &header);
    return isnan(header.time) && !(header.tid && header.event.length);
}

static bool ends_with_number(const char *line)
{
    const char *word = line + strlen(line);
    while (word > line && strchr("0123456789.", word[-1]))
        word--;
    return *word && word > line + strspn(line, " \t") && g_ascii_isspace(word[-1]);
}

struct votes {
    unsigned times, events, frames, folded;
};

static void vote(struct votes *votes, const char *line)
{
    struct perf_header header;
    struct perf_frame frame;
    perf_line_header(line, &header);
    bool has_weight = ends_with_number(line), is_path = strchr(line, ';');
    if (!isnan(header.time) && !(has_weight && is_path)) {
        votes->times++;
    } else if (has_weight) {
        /* Once there are frames, a short line that ends in a number is a thread and its id. */
        votes->folded += is_path || !votes->frames;
    } else {
        votes->events += header.event.length && *line != '\t';
        votes->frames += header.frame || (perf_line_frame(line, &frame) &&
                                          (g_ascii_isspace(*line) || frame.module.length));
    }
}

struct perf_layout perf_survey_layout(GBytes *content)
{
    g_auto(Lines) lines;
    lines_init(&lines, content, "");
    struct votes votes = {0};
    unsigned judged = 0;
    for (const char *line; judged < LINES_TO_JUDGE_BY && (line = lines_next(&lines));) {
        if (*line && !perf_survey_is_comment(line)) {
            vote(&votes, line);
            judged++;
        }
    }
    return (struct perf_layout){
        .is_perf_script = votes.times + votes.frames && votes.times + votes.frames >= votes.folded,
        .anchor = votes.times    ? PERF_ANCHOR_TIME
                  : votes.events ? PERF_ANCHOR_EVENT
                                 : PERF_ANCHOR_NONE,
    };
}

bool perf_survey_is_header(enum perf_anchor anchor, const char *line, struct perf_header *header)
{
    struct perf_frame frame;
    if (!*line || perf_survey_is_comment(line) || (*line == '\t' && perf_line_frame(line, &frame)))
        return false;
    perf_line_header(line, header);
    if (anchor == PERF_ANCHOR_TIME)
        return !isnan(header->time);
    if (anchor == PERF_ANCHOR_EVENT)
        return header->event.length || header->is_record;
    header->event.length = 0;
    return true;
}

const char *perf_survey_on_any_core(const char *event)
{
    static const char *const cores[] = {"cpu_", "armv", "apple_"};
    const char *slash = strchr(event, '/');
    for (size_t i = 0; slash && i < G_N_ELEMENTS(cores); i++)
        if (g_str_has_prefix(event, cores[i]))
            return name_printf("cpu%s", slash);
    return event;
}

/* "cpu-clock:pppH" and "cpu_core/cycles/P" without their modifiers. */
static const char *plain_event(const char *event)
{
    event = perf_survey_on_any_core(event);
    const char *slash = strchr(event, '/'), *colon = strrchr(event, ':');
    if (slash && slash[1] && g_str_has_prefix(event, "cpu/"))
        return name_intern_length(slash + 1, strcspn(slash + 1, "/,:"));
    if (slash)
        return name_intern_length(event, slash - event);
    bool has_modifiers = colon && !colon[1 + strspn(colon + 1, "ukhIGHpPSDWeb")];
    return has_modifiers ? name_intern_length(event, colon - event) : event;
}

const char *perf_survey_unit(const char *event)
{
    static const char *const clocks[] = {"cpu-clock", "task-clock", "offcpu-time", NULL};
    const char *plain = plain_event(event);
    if (g_strv_contains(clocks, plain))
        return "nanoseconds";
    if (strcmp(plain, "cpu-cycles") == 0)
        return "cycles";
    return *plain ? plain : "units";
}

struct events {
    GPtrArray *names; /* the first few, in order */
    size_t second_line;
    const char *best;
    int best_rank;
};

/* 0 for an event that will not do. */
static int rank_event(const char *event, const char *wanted)
{
    if (wanted)
        return strcmp(event, wanted) == 0 ? 2 : strcmp(plain_event(event), wanted) == 0;
    const char *unit = perf_survey_unit(event);
    return strstr(event, "-clock") || strcmp(unit, "cycles") == 0 ? 2 : 1;
}

static void note_event(struct events *events, const char *event, const char *wanted, size_t line)
{
    if (g_strcmp0(event, wanted) != 0)
        event = perf_survey_on_any_core(event);
    if (g_ptr_array_find(events->names, event, NULL))
        return;
    if (events->names->len == 1)
        events->second_line = line;
    if (events->names->len < MOST_EVENTS_LISTED)
        g_ptr_array_add(events->names, (void *)event);
    int rank = rank_event(event, wanted);
    if (rank > events->best_rank) {
        events->best = event;
        events->best_rank = rank;
    }
}

bool perf_survey_event(struct lines *lines, enum perf_anchor anchor, const char *wanted,
                       const char **event, GPtrArray *warnings, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    struct events events = {.names = names};
    struct perf_header header;
    for (const char *line; (line = lines_next(lines));)
        if (perf_survey_is_header(anchor, line, &header) && !header.is_record)
            note_event(&events, name_intern_length(header.event.start ?: "", header.event.length),
                       wanted, lines->number);

    *event = events.best ?: name_intern("");
    g_ptr_array_add(names, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    if (wanted && !events.best)
        return fail(error, "%s has no event '%s'. It has: %s.", lines->path, wanted,
                    *list ? list : "no names of events");
    if (!wanted && g_strv_length((char **)names->pdata) > 1)
        warnings_add(warnings, WARNING_AMBIGUOUS,
                     "%s has a second event from line %zu, and events cannot be added "
                     "together. Only %s is read. Choose with --column: %s.",
                     lines->path, events.second_line, *event, list);
    return true;
}
