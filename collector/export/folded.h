/* Folded stacks, as flame graph tools read them: "main;parse 1200", a line to each call path. */
#pragma once

#include "aggregate/paths.h"

#include <jansson.h>
#include <stdio.h>

/* Writes one column of whole numbers, or two for a diff. Times become microseconds.
 * Paths that round to nothing are left out. */
void folded_write(FILE *out, const GPtrArray *paths, unsigned columns, bool are_times);

/* The same paths, not rounded, with times in seconds. */
json_t *folded_json(const GPtrArray *paths, unsigned columns, bool are_times);
