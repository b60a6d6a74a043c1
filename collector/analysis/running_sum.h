/* Adds up some of the sites of one or two profiles, run by run, and says whether the difference
 * between the sides could be noise. It is a rougher and more cautious test than that of `diff`,
 * and works for any set of sites. */
#pragma once

#include "analysis/breakdown.h"

/* Zeroed, it is empty. */
struct running_sum {
    struct side_sum {
        double sum, sum_of_squares; /* over the runs that are finished */
        double in_run;
        unsigned run;
        double sampling_variance;
    } sides[SIDE_COUNT];
    double by_state[STATE_COUNT];
    const struct site *last; /* so that a site counts once */
    enum side last_side;
};

/* Where a site was met. A side's runs must come one after another. */
struct site_source {
    enum side side;
    unsigned run;
    double scale; /* from the site's weight to the basis */
};

void running_sum_add(struct running_sum *sum, const struct site *site, struct site_source source);

/* What the test needs to know of all the sums together. */
struct sum_context {
    unsigned runs[SIDE_COUNT]; /* 0 for a missing side */
    double whole[SIDE_COUNT];
    bool relative;
    bool is_tested; /* there are two sides, and both have sample counts */
    unsigned tests; /* how many sums are large enough to be tested */
};

bool running_sum_is_large(const struct running_sum *sum, const struct sum_context *context);

struct figure running_sum_figure(const struct running_sum *sum, const struct sum_context *context);
