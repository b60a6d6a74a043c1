/* Reads how much work a program did from its output: the number in a pattern's first group, or in
 * its whole match. The last line that gives a positive number wins, as summaries come last. */
#pragma once

#include "base/error.h"

struct work_finder {
    GRegex *pattern;
    GString *line; /* as far as it has been fed */
    double work;   /* NAN until found */
};

GRegex *work_pattern_compile(const char *text, GError **error);

/* A positive, finite number, which may have commas between its thousands; otherwise NAN. */
double work_parse(const char *text);

/* With no `pattern`, nothing is ever found. */
void work_finder_init(struct work_finder *finder, GRegex *pattern);
void work_finder_feed(struct work_finder *finder, const char *bytes, size_t length);
void work_finder_deinit(struct work_finder *finder);

/* What it found, once all has been fed. */
double work_finder_result(struct work_finder *finder);
