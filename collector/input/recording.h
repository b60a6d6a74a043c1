/* Reads what the agent wrote: a run directory, or one dump. */
#pragma once

#include "input/dump/catalogue.h"
#include "input/input.h"

/* A run that marks a region comes narrowed to it, with only the ops and work inside. */
struct profile *recording_load(const char *path, const struct input_options *options,
                               GError **error);

/* Stores in the directory the names of all that a run, or ALL_RUNS, refers to. */
bool recording_seal(const char *directory, uint64_t run_id, GPtrArray *warnings, GError **error);
