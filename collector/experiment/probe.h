/* Finds out whether an experiment's commands can be recorded, and where its outcome must come
 * from. Both functions note what they learn in the runner. They fail if the outcome needs an
 * agent that cannot work. */
#pragma once

#include "experiment/runner.h"

/* From the commands' text and programs, before any launch. */
bool probe_commands(struct runner *runner, GError **error);

/* From a profiled launch of each side. */
bool probe_recordings(struct runner *runner, const struct trial trials[2], GError **error);
