/* Statistics of a series: one number for each run, oldest first, in a GArray of double. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define SERIES_AT(series, index) g_array_index(series, double, index)

/* A value with its standard error, and the degrees of freedom behind that error. */
struct estimate {
    double value, error, dof;
};

/* `count` zeros. */
GArray *series_create(unsigned count);
GArray *series_logarithms(const GArray *series);

/* NAN if there are too few values. */
double series_mean(const GArray *series);
double series_deviation(const GArray *series);
double series_correlation(const GArray *a, const GArray *b);

double series_least(const GArray *series);
double series_greatest(const GArray *series);

/* B's mean less A's, from at least two runs a side: pair by pair, or else by Welch's method. */
struct estimate series_difference(const GArray *a, const GArray *b, bool paired);

/* The rise from the first run to the last along the best straight line, from at least three. */
struct estimate series_trend(const GArray *series);

/* Whether the values gather in two groups far apart, and if so, the groups' means. */
bool series_is_bimodal(const GArray *series, double *lower, double *upper);

/* Half the width of the interval that misses the truth with this chance. */
double estimate_margin(struct estimate estimate, double alpha);
