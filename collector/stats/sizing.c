#include "stats/sizing.h"

#include <math.h>

/* The estimate will be off centre, so the interval aims at this share of the width that would do.
 */
#define WIDTH_AIMED_AT 0.6

/* An interval narrows with the root of the number of pairs. It must become narrower than the
 * smallest change that matters, or than the change that the pilot is already sure of. */
static double pairs_to_settle(const struct outcome *pilot)
{
    double margin = (log1p(pilot->high) - log1p(pilot->low)) / 2;
    double room = fmax(log1p(pilot->min_effect), fabs(log1p(pilot->change)) - margin);
    return ceil(pilot->values[SIDE_A]->len * pow(margin / (WIDTH_AIMED_AT * room), 2));
}

unsigned sizing_all_pairs(double affordable)
{
    unsigned pairs = (unsigned)fmax(fmin(affordable, SIZING_MOST_PAIRS), SIZING_LEAST_PAIRS);
    return pairs - pairs % 2; /* so that each side goes first equally often */
}

unsigned sizing_pairs(const struct outcome *pilot, double affordable)
{
    return sizing_all_pairs(fmin(fmax(pairs_to_settle(pilot), SIZING_USUAL_PAIRS), affordable));
}
