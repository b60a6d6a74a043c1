/* One side's ledger and timeline: `Side` in page/content.d.ts. */
#pragma once

#include "aggregate/overview.h"

#include <jansson.h>

/* A new reference. */
json_t *content_side(const struct overview *overview);
