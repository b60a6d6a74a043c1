/* Errors are values: a function that can fail takes `GError **error` last and returns false or
 * NULL. A message names the file or argument, the cause, and the fix; main() prints it once. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets `*error` and returns false, for `return fail(error, ...)`. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
