/* Folded stacks, as flame graph tools read them: "main;parse 1200", a line to each call path. */
#pragma once

#include "analysis/paths.h"

#include <stdio.h>

/* Writes one column of whole numbers, or two for a diff. Times become microseconds.
 * Paths that round to nothing are left out. */
void folded_write(FILE *out, const GPtrArray *paths, unsigned columns, bool are_times);
