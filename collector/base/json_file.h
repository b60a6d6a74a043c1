/* Small JSON files that shiftprof keeps for itself: objects with a whole-number "version". */
#pragma once

#include "base/error.h"

#include <jansson.h>

/* Replaces the file in one step, so that a reader never sees half of it. It is private to its
 * owner, and a symbolic link in its place is not followed. */
bool json_file_write(const char *path, const json_t *root, GError **error);

/* Refuses a version after `newest_version`. The caller owns the result. */
json_t *json_file_read(const char *path, int newest_version, GError **error);
