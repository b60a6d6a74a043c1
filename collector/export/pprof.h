/* A profile in pprof's format, with its lines, inlined frames, mappings, labels and counts. */
#pragma once

#include "model/profile.h"
#include "pprof/encoder.h"

/* Compressed, as the files usually are. Weights and calls are means per run; samples are those of
 * all runs, since that is how many observations stand behind the mean. */
GBytes *pprof_export(const struct profile *profile);

/* Adds the column for a profile's weights. Times are named for their state, or "time" for
 * STATE_COUNT, which stands for several. */
void pprof_add_weight_column(struct encoder *encoder, const char *unit, enum state state,
                             double sample_period);
