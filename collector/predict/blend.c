#include "predict/blend.h"

#include <math.h>

/* As good as the plain maximum. */
static const double HIGHEST_POWER = 200;

enum {
    BISECTIONS = 24
};

static double norm(const struct blend *blend, const double *demands)
{
    double largest = 0, sum = 0;
    for (unsigned i = 0; i < blend->count; i++)
        largest = fmax(largest, blend->weights[i] * demands[i]);
    for (unsigned i = 0; i < blend->count; i++)
        if (blend->weights[i] * demands[i] > 0)
            sum += pow(blend->weights[i] * demands[i] / largest, blend->power);
    return largest * pow(sum, 1 / blend->power);
}

void blend_init(struct blend *blend, const double *demands, unsigned count, double observed,
                double stiffness)
{
    *blend = (struct blend){.count = count, .weights = g_new(double, count)};
    for (unsigned i = 0; i < count; i++)
        blend->weights[i] = demands[i] > observed ? observed / demands[i] : 1;
    double low = 1, high = HIGHEST_POWER;
    for (unsigned i = 0; i < BISECTIONS; i++) {
        blend->power = sqrt(low * high);
        *(norm(blend, demands) >= observed ? &low : &high) = blend->power;
    }
    blend->power = 1 + (blend->power - 1) * stiffness;
    double unscaled = norm(blend, demands);
    blend->scale = unscaled > 0 ? observed / unscaled : 1;
}

void blend_deinit(struct blend *blend)
{
    g_free(blend->weights);
}

double blend_time(const struct blend *blend, const double *demands)
{
    return blend->scale * norm(blend, demands);
}
