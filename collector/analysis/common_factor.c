#include "analysis/common_factor.h"

#include "base/each.h"

#include <math.h>

enum {
    RATIO_SAMPLES = 5,
    ERRORS_ALLOWED = 3,
};

struct ratio {
    double logarithm, error;
    double vote;
    const GPtrArray *entries;
};

static int smaller_ratio_first(const void *left, const void *right)
{
    const struct ratio *a = left, *b = right;
    return (a->logarithm > b->logarithm) - (a->logarithm < b->logarithm);
}

/* A spot's vote grows with its precision, but slowly enough that one hot spot can be outvoted. */
static GArray *sorted_ratios(const GPtrArray *spots)
{
    GArray *ratios = g_array_new(false, false, sizeof(struct ratio));
    FOR_EACH (GPtrArray, spot, spots) {
        if (((struct entry *)spot->pdata[0])->place.state != STATE_CPU)
            continue;
        struct amount a = entries_amount(spot, SIDE_A), b = entries_amount(spot, SIDE_B);
        if (!(a.weight > 0 && b.weight > 0) || fmin(a.samples, b.samples) < RATIO_SAMPLES)
            continue;
        bool counted = !isnan(a.samples + b.samples);
        double error = counted ? sqrt(1 / a.samples + 1 / b.samples) : 0;
        double vote = counted ? 1 / error : sqrt(fmin(a.weight, b.weight));
        struct ratio ratio = {log(b.weight / a.weight), error, vote, spot};
        g_array_append_val(ratios, ratio);
    }
    g_array_sort(ratios, smaller_ratio_first);
    return ratios;
}

static double median_logarithm(const GArray *ratios)
{
    double votes = 0, counted = 0;
    for (unsigned i = 0; i < ratios->len; i++)
        votes += g_array_index(ratios, struct ratio, i).vote;
    for (unsigned i = 0; i < ratios->len; i++) {
        counted += g_array_index(ratios, struct ratio, i).vote;
        if (counted >= votes / 2)
            return g_array_index(ratios, struct ratio, i).logarithm;
    }
    return NAN;
}

double common_factor_of(const GPtrArray *spots, unsigned least)
{
    g_autoptr(GArray) ratios = sorted_ratios(spots);
    return ratios->len >= least ? exp(median_logarithm(ratios)) : NAN;
}

GPtrArray *common_factor_followers(const GPtrArray *spots, double factor)
{
    g_autoptr(GArray) ratios = sorted_ratios(spots);
    GPtrArray *followers = g_ptr_array_new();
    double median = median_logarithm(ratios);
    for (unsigned i = 0; i < ratios->len; i++) {
        const struct ratio *ratio = &g_array_index(ratios, struct ratio, i);
        if (fabs(ratio->logarithm - median) <= hypot(ERRORS_ALLOWED * ratio->error, log(factor)))
            g_ptr_array_extend(followers, (GPtrArray *)ratio->entries, NULL, NULL);
    }
    return followers;
}
