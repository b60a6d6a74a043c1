/* The directory of an experiment while it is being run. */
#pragma once

#include "input/saved_experiment.h"

/* Creates the directory, or takes one that is empty or in which no pair was ever finished.
 * `*lock` becomes a descriptor that keeps other experiments out until the caller closes it. */
bool workspace_lock(const char *directory, int *lock, GError **error);

/* Where runs that do not count are recorded: an experiment's directory in itself. */
char *workspace_warmup_directory(const char *directory);

/* Moves the recordings of an unfinished pair out of the run directories that reports read. */
void workspace_set_aside(const char *directory, const GArray *pair);

/* Seals each run directory. */
bool workspace_seal(const struct saved_experiment *saved, GError **error);
