/* A first pass over perf script's text, to learn which columns it has and which event to read. */
#pragma once

#include "input/import/lines.h"
#include "input/import/perf_line.h"

/* The column that marks a sample's first line. Lines without it are frames or junk. */
enum perf_anchor {
    PERF_ANCHOR_NONE,
    PERF_ANCHOR_EVENT,
    PERF_ANCHOR_TIME,
};

struct perf_layout {
    bool is_perf_script;
    enum perf_anchor anchor;
};

/* Judges by the first lines. */
struct perf_layout perf_survey_layout(GBytes *content);

/* Whether the line is the first of a sample or record. If so it fills `header`. */
bool perf_survey_is_header(enum perf_anchor anchor, const char *line, struct perf_header *header);

bool perf_survey_is_comment(const char *line);

/* Sets `event` to `wanted` if that is given, and otherwise to the one that best measures time,
 * with a warning if there are others. It is "" if the file names no events. */
bool perf_survey_event(struct lines *lines, enum perf_anchor anchor, const char *wanted,
                       const char **event, GPtrArray *warnings, GError **error);

/* A processor with two kinds of core has an event for each. This is the name for both. */
const char *perf_survey_on_any_core(const char *event);

/* What one period of the event is: "nanoseconds", "cycles", "page-faults"... */
const char *perf_survey_unit(const char *event);
