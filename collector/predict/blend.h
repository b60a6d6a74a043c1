/* A time that several demands make together: their sum where they take turns, the largest where
 * they overlap fully, and between the two where they queue. All three are the p-norm of the
 * demands, and the time that was observed fixes p. */
#pragma once

#include <glib.h>

struct blend {
    unsigned count;
    double *weights; /* under 1 for a demand that was estimated as more than the whole time */
    double power, scale;
};

/* Makes blend_time(demands) equal `observed`. A `stiffness` other than 1 multiplies the excess over
 * 1 of the power found, to show how much a result depends on it. */
void blend_init(struct blend *blend, const double *demands, unsigned count, double observed,
                double stiffness);
void blend_deinit(struct blend *blend);

double blend_time(const struct blend *blend, const double *demands);
