/* Runs an experiment's stages: warm-up, pilot, and the pairs that count. */
#pragma once

#include "cli/compare.h"
#include "experiment/plan.h"
#include "input/saved_experiment.h"

/* Writes `saved` after each pair. Reaching the time limit is no failure, and nor is a signal,
 * whose number is left in `halt_signal` (otherwise 0). */
bool schedule_run(struct saved_experiment *saved, const struct plan *plan,
                  const struct compare_options *options, int *halt_signal, GError **error);
