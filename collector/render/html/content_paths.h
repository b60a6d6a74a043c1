/* An aggregate's call paths, for the flame graph and the table: `Paths` in page/content.d.ts. */
#pragma once

#include "compare/findings.h"

#include <jansson.h>

/* A new reference. `findings` is NULL for an aggregate of one side. */
json_t *content_paths(const struct aggregate *aggregate, const struct findings *findings);
