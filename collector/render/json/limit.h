/* The limit of a run as JSON. Each function returns a new reference: null for an unknown limit. */
#pragma once

#include "bottleneck/limit.h"

#include <jansson.h>

/* {"kind", "name", "busy", "count"} */
json_t *json_from_limit(const struct limit *limit);

/* The same, with "resources" and "chain". */
json_t *limit_json(const struct limit_analysis *analysis);
