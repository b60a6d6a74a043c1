/* How many pairs an experiment should have. The number is fixed before the first of them, from
 * pilot pairs that are then thrown away. So when to stop never depends on the runs that are
 * judged, and the interval keeps its error rate. */
#pragma once

#include "stats/outcome.h"

enum {
    SIZING_PILOT_PAIRS = 4,
    SIZING_LEAST_PAIRS = 6, /* whatever the budget: fewer seldom settle anything */
    SIZING_USUAL_PAIRS =
        10, /* if the budget allows: findings need more runs than a clear outcome */
    SIZING_MOST_PAIRS = 200,
};

/* `affordable` is how many pairs the time that is left would pay for. */
unsigned sizing_pairs(const struct outcome *pilot, double affordable);

/* As many as that, within the limits above. */
unsigned sizing_all_pairs(double affordable);
