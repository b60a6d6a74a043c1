#include "compare/common_factor.h"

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
    return COMPARE(a->logarithm, b->logarithm);
}

/* A hotspot's vote grows with its precision, but slowly enough that one hot hotspot can be
 * outvoted. */
static GArray *sorted_ratios(const GPtrArray *hotspots)
{
    GArray *ratios = g_array_new(false, false, sizeof(struct ratio));
    FOR_EACH (GPtrArray, hotspot, hotspots) {
        if (((struct entry *)hotspot->pdata[0])->state != STATE_CPU)
            continue;
        struct amount a = entries_amount(hotspot, SIDE_A), b = entries_amount(hotspot, SIDE_B);
        if (!(a.weight > 0 && b.weight > 0) || fmin(a.samples, b.samples) < RATIO_SAMPLES)
            continue;
        bool counted = !isnan(a.samples + b.samples);
        double error = counted ? sqrt(1 / a.samples + 1 / b.samples) : 0;
        double vote = counted ? 1 / error : sqrt(fmin(a.weight, b.weight));
        struct ratio ratio = {log(b.weight / a.weight), error, vote, hotspot};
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

double common_factor_of(const GPtrArray *hotspots, unsigned least)
{
    g_autoptr(GArray) ratios = sorted_ratios(hotspots);
    return ratios->len >= least ? exp(median_logarithm(ratios)) : NAN;
}

GPtrArray *common_factor_followers(const GPtrArray *hotspots, double factor)
{
    g_autoptr(GArray) ratios = sorted_ratios(hotspots);
    GPtrArray *followers = g_ptr_array_new();
    double median = median_logarithm(ratios);
    FOR_EACH_ITEM (const struct ratio, ratio, ratios) {
        if (fabs(ratio->logarithm - median) <= hypot(ERRORS_ALLOWED * ratio->error, log(factor)))
            g_ptr_array_extend(followers, (GPtrArray *)ratio->entries, NULL, NULL);
    }
    return followers;
}
