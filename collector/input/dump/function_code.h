/* Finds the machine code of functions, inlined copies included, from a recording that met them. */
#pragma once

#include <glib.h>

/* A new array of `struct dilation_range` (shiftprof_dilation.h), whose targets are indexes into
 * `functions`. Code in a function that the recording never entered is left out. */
GArray *function_code_find(const char *directory, const char *const *functions, unsigned count);
