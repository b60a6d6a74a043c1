/* What an outcome measures. More is always worse. */
#pragma once

#include "stats/basis.h"
#include "stats/histogram.h"

enum metric_kind {
    METRIC_ELAPSED,
    METRIC_LATENCY,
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

/* NAN if the run lacks it. */
double metric_of_run(struct metric metric, enum basis basis, const struct run *run);
