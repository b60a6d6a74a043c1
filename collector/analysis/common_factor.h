/* The factor by which CPU time changed in general, as the machine's speed would change it.
 * `spots` are arrays of entries. Only CPU spots with enough samples on both sides have a say. */
#pragma once

#include "analysis/account.h"

/* B over A: the median of the spots' ratios. NAN if fewer than `least` have a say. */
double common_factor_of(const GPtrArray *spots, unsigned least);

/* A new array of the entries of those spots that kept to it, within `factor` and sampling error. */
GPtrArray *common_factor_followers(const GPtrArray *spots, double factor);
