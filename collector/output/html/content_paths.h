/* An account's call paths, for the flame graph and the table: `Paths` in page/content.d.ts. */
#pragma once

#include "analysis/findings.h"

#include <jansson.h>

/* A new reference. `findings` is NULL for an account of one side. */
json_t *content_paths(const struct account *account, const struct findings *findings);
