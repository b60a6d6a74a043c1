/* Ops and their latencies: a list of `Op` in page/content.d.ts. Each is a new reference. */
#pragma once

#include "compare/comparison.h"

#include <jansson.h>

/* From `struct latency`. */
json_t *content_latencies(const GPtrArray *latencies);

/* From `struct op_change`. */
json_t *content_op_changes(const GPtrArray *changes);
