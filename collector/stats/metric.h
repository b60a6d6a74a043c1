/* What an outcome measures. More is always worse. */
#pragma once

#include "stats/basis.h"
#include "stats/histogram.h"

enum metric_kind {
    METRIC_ELAPSED,
    METRIC_LATENCY,
    METRIC_CPU,
    METRIC_PEAK_RSS,
    METRIC_ALLOCATED_BYTES,
    METRIC_INSTRUCTIONS,
    METRIC_REPORTED_TIME, /* these two are chosen by --metric-from, and not by name */
    METRIC_REPORTED,
    METRIC_KIND_COUNT
};

/* Zeroed, it is elapsed time. */
struct metric {
    enum metric_kind kind;
    const char *op; /* of a latency; otherwise NULL */
    enum statistic statistic;
};

/* `text` is a kind's name, or "OP:STATISTIC". */
bool metric_parse(const char *text, struct metric *metric);

/* For scripts: "elapsed", "time_per_work" or "request:p99". */
const char *metric_name(struct metric metric, enum basis basis);

/* For people: "Elapsed time". */
const char *metric_title(struct metric metric, enum basis basis);

const char *metric_unit(struct metric metric);
bool metric_is_time(struct metric metric);
bool metric_is_memory(struct metric metric);

/* The one that it reads, or COUNTER_COUNT. */
enum counter metric_counter(struct metric metric);

/* Whether doing more work makes it larger. */
bool metric_adds_up(struct metric metric);

/* Whether there are runs, and all of them have it. */
bool metric_is_known(struct metric metric, const GPtrArray *runs);

/* NAN if the run lacks it. */
double metric_of_run(struct metric metric, enum basis basis, const struct run *run);
