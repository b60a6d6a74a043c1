/* Turns a saved experiment into the model. */
#pragma once

#include "cli/inputs.h"
#include "input/saved_experiment.h"
#include "model/experiment.h"

/* A new run that holds what was measured from outside. */
struct run *launch_as_run(const struct saved_launch *launch);

/* The outcomes alone. Of `arguments`, only the labels asked for matter. */
struct experiment *experiment_load_outcomes(const struct saved_experiment *saved,
                                            const struct arguments *arguments, GError **error);

/* The profiles, whose runs are in pairs, and their times in `experiment`. Where the agent could
 * not record, each side has one empty run. */
bool experiment_load_profiles(struct sides *sides, struct experiment *experiment,
                              const struct saved_experiment *saved,
                              const struct arguments *arguments, GError **error);
