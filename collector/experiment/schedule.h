/* Runs an experiment's stages: builds, warm-up, pilot, and the pairs that count. */
#pragma once

#include "cli/compare.h"
#include "experiment/checkout.h"
#include "experiment/plan.h"
#include "input/saved_experiment.h"

/* Writes `saved` as it goes. `checkout` is used under --git. Reaching the time limit is no failure,
 * and nor is a signal, whose number is left in `halt_signal` (otherwise 0). */
bool schedule_run(struct saved_experiment *saved, struct plan *plan,
                  const struct checkout *checkout, const struct compare_options *options,
                  int *halt_signal, GError **error);
