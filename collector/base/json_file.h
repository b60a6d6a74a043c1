/* Small JSON files that shiftprof keeps for itself: objects with a whole-number "version". */
#pragma once

#include "base/error.h"

#include <jansson.h>

/* Atomically, and private to its owner. */
bool json_file_write(const char *path, const json_t *root, GError **error);

/* Refuses a version after `newest_version`. The caller owns the result. */
json_t *json_file_read(const char *path, int newest_version, GError **error);
