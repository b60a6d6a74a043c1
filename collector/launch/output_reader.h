/* Reads figures from a program's output: the work that it did, and a metric that it measured. Each
 * is in a pattern's first group, or is its whole match. The last line that gives a positive number
 * wins, as summaries come last. */
#pragma once

#include "base/error.h"
#include "model/counters.h"

/* Either may be NULL. */
struct output_patterns {
    GRegex *work, *metric;
};

/* The texts are those of --work-from and --metric-from, or NULL. */
bool output_patterns_init(struct output_patterns *patterns, const char *work, const char *metric,
                          GError **error);
void output_patterns_deinit(struct output_patterns *patterns);

static inline bool output_patterns_exist(struct output_patterns patterns)
{
    return patterns.work || patterns.metric;
}

struct output_figures {
    double work;              /* NAN until found */
    struct counters counters; /* only the reported ones can be known */
};

/* "--work-from 'PATTERN'" if that found nothing, or the same of the metric; otherwise NULL. */
const char *output_figures_lack(const struct output_figures *figures,
                                struct output_patterns patterns);

/* A positive, finite number, which may have commas between its thousands; otherwise NAN. */
double work_parse(const char *text);

struct output_reader {
    struct output_patterns patterns;
    GString *line; /* as far as it has been fed */
    struct output_figures figures;
};

void output_reader_init(struct output_reader *reader, struct output_patterns patterns);
void output_reader_feed(struct output_reader *reader, const char *bytes, size_t length);
void output_reader_deinit(struct output_reader *reader);

/* What it found, once all has been fed. */
struct output_figures output_reader_result(struct output_reader *reader);
