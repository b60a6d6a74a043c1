/* The report of a saved experiment. `ab` and `diff DIR` both print it from the directory alone,
 * which is why they agree. */
#pragma once

#include "cli/command.h"
#include "input/saved_experiment.h"

/* Stores in `saved` those of the options that shape the report. */
void replay_keep_options(struct saved_experiment *saved, const struct arguments *arguments);

/* An option in `arguments` takes the place of the saved one. Returns the exit status. */
int replay_report(const char *directory, const struct arguments *arguments, GError **error);
