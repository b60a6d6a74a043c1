/* Did the program get faster? The run is the unit of replication, and the interval is on the
 * logarithm of the ratio. docs/statistics.md has the method. */
#pragma once

#include "stats/metric.h"
#include "stats/thresholds.h"

enum {
    OUTCOME_MOST_RUNS_NEEDED = 1000
};

enum verdict {
    VERDICT_INCONCLUSIVE,
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_UNCHANGED,
    VERDICT_COUNT
};

struct outcome_rules {
    struct metric metric;
    double min_effect; /* the smallest change that matters: a share, or in the metric's unit */
    bool min_effect_is_absolute;
};

struct outcome {
    struct metric metric;
    enum basis basis;
    bool paired;
    GArray *values[SIDE_COUNT]; /* a series (stats/series.h) of the runs that have the metric */
    double mean[SIDE_COUNT];    /* geometric; NAN if no run has it */

    /* Shares of A's outcome, negative for faster. The 95% interval needs two runs a side. */
    double change, low, high;
    double min_effect;
    double widest_pair; /* the size of the largest change within one pair */

    double correlation; /* of the pairs */
    enum verdict verdict;

    /* If inconclusive, about how many interleaved pairs would settle it, up to
     * OUTCOME_MOST_RUNS_NEEDED. 0 if there is no spread to go by. */
    unsigned runs_needed;
};

const char *verdict_name(enum verdict verdict);

/* Whether it is faster or slower. */
bool verdict_is_change(enum verdict verdict);

/* `a` and `b` hold `struct run`. If they are `paired`, a[i] and b[i] were neighbours in time. */
void outcome_init(struct outcome *outcome, const GPtrArray *a, const GPtrArray *b, bool paired,
                  enum basis basis, const struct outcome_rules *rules);
void outcome_deinit(struct outcome *outcome);
