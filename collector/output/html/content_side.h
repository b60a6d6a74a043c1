/* One side's ledger, timeline and provenance: `Side` in page/content.d.ts. */
#pragma once

#include "analysis/overview.h"

#include <jansson.h>

/* A new reference. */
json_t *content_side(const struct overview *overview);
