/* The factor by which CPU time changed in general, as the machine's speed would change it.
 * `hotspots` are arrays of entries. Only CPU hotspots with enough samples on both sides have a say.
 */
#pragma once

#include "aggregate/aggregate.h"

/* B over A: the median of the hotspots' ratios. NAN if fewer than `least` have a say. */
double common_factor_of(const GPtrArray *hotspots, unsigned least);

/* A new array of the entries of those hotspots that kept to it, within `factor` and sampling error.
 */
GPtrArray *common_factor_followers(const GPtrArray *hotspots, double factor);
