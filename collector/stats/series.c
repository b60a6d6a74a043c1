#include "stats/series.h"

#include "base/each.h"
#include "stats/student.h"

#include <math.h>

enum {
    MODES_MIN_RUNS = 6,
    MODE_MIN_RUNS = 2,
    MODE_MIN_PERCENT = 20,
    MODE_SEPARATION = 8, /* in deviations within the modes; splitting one bell gives about 3 */
};

GArray *series_create(unsigned count)
{
    return g_array_set_size(g_array_sized_new(false, true, sizeof(double), count), count);
}

GArray *series_logarithms(const GArray *series)
{
    GArray *logarithms = series_create(series->len);
    for (unsigned i = 0; i < series->len; i++)
        SERIES_AT(logarithms, i) = log(SERIES_AT(series, i));
    return logarithms;
}

double series_mean(const GArray *series)
{
    double sum = 0;
    for (unsigned i = 0; i < series->len; i++)
        sum += SERIES_AT(series, i);
    return series->len ? sum / series->len : NAN;
}

static double covariance(const GArray *a, const GArray *b)
{
    double mean_a = series_mean(a), mean_b = series_mean(b), sum = 0;
    for (unsigned i = 0; i < a->len; i++)
        sum += (SERIES_AT(a, i) - mean_a) * (SERIES_AT(b, i) - mean_b);
    return a->len > 1 ? sum / (a->len - 1) : NAN;
}

double series_deviation(const GArray *series)
{
    return sqrt(covariance(series, series));
}

double series_correlation(const GArray *a, const GArray *b)
{
    double spread = series_deviation(a) * series_deviation(b);
    return a->len > 2 && spread > 0 ? covariance(a, b) / spread : NAN;
}

double series_least(const GArray *series)
{
    double least = NAN;
    for (unsigned i = 0; i < series->len; i++)
        least = fmin(least, SERIES_AT(series, i));
    return least;
}

double series_greatest(const GArray *series)
{
    double greatest = NAN;
    for (unsigned i = 0; i < series->len; i++)
        greatest = fmax(greatest, SERIES_AT(series, i));
    return greatest;
}

struct estimate series_difference(const GArray *a, const GArray *b, bool paired)
{
    double difference = series_mean(b) - series_mean(a);
    double of_a = covariance(a, a) / a->len, of_b = covariance(b, b) / b->len;
    if (paired) {
        double variance = of_a + of_b - 2 * covariance(a, b) / a->len;
        return (struct estimate){difference, sqrt(fmax(variance, 0)), a->len - 1};
    }
    double variance = of_a + of_b;
    double dof = pow(variance, 2) / (pow(of_a, 2) / (a->len - 1) + pow(of_b, 2) / (b->len - 1));
    return (struct estimate){difference, sqrt(variance), isfinite(dof) ? dof : 1};
}

struct estimate series_trend(const GArray *series)
{
    g_autoptr(GArray) progress = series_create(series->len);
    for (unsigned i = 0; i < series->len; i++)
        SERIES_AT(progress, i) = i / (series->len - 1.0);
    double spread = covariance(progress, progress), dof = series->len - 2;
    double rise = covariance(progress, series) / spread;
    double unexplained = fmax(covariance(series, series) - rise * rise * spread, 0);
    return (struct estimate){rise, sqrt(unexplained / spread / dof), dof};
}

static int compare_values(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return COMPARE(a, b);
}

bool series_is_bimodal(const GArray *series, double *lower, double *upper)
{
    unsigned count = series->len, smallest = MAX(MODE_MIN_RUNS, count * MODE_MIN_PERCENT / 100);
    if (count < MODES_MIN_RUNS)
        return false;
    g_autoptr(GArray) sorted = g_array_append_vals(series_create(0), series->data, count);
    g_array_sort(sorted, compare_values);

    double sum = series_mean(series) * count, squares = covariance(series, series) * (count - 1);
    double sum_below = 0;
    for (unsigned below = 1; below <= count - smallest; below++) {
        sum_below += SERIES_AT(sorted, below - 1);
        *lower = sum_below / below;
        *upper = (sum - sum_below) / (count - below);
        double gap = *upper - *lower, between = gap * gap * below * (count - below) / count;
        double within = sqrt(fmax(squares - between, 0) / (count - 2));
        if (below >= smallest && gap > MODE_SEPARATION * within)
            return true;
    }
    return false;
}

double estimate_margin(struct estimate estimate, double alpha)
{
    return estimate.error * student_critical(alpha, estimate.dof);
}
