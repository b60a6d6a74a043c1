/* What a recording cannot tell about a change. */
#pragma once

#include "predict/scenario.h"

/* Fills a prediction's `bounds` and `remarks` from the result for its typical run. */
void caveats_add(struct prediction *prediction, const struct usage *usage,
                 const struct result *result);

/* For a profile that has no ledger, or whose runs are too short to show a limit. */
void caveats_add_amdahl_only(struct prediction *prediction, const struct profile *profile);
