/* Is the comparison fair? Warns of what differed between the sides besides the change. */
#pragma once

#include "compare/comparison.h"

/* The most serious come first. `comparison` is complete but for these warnings. */
void fairness_warn(const struct comparison *comparison, GPtrArray *warnings);
