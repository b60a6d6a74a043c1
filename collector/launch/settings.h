/* The agent's SHIFTPROF_* settings, in the environment of a program about to be launched. */
#pragma once

#include "base/error.h"

/* The collector's own environment, with each "KEY=VALUE" of `labels` added to SHIFTPROF_LABELS. */
char **settings_environment(const GPtrArray *labels, GError **error);

/* Refuses an unknown setting or a bad value, which the agent could only warn about. */
bool settings_check(char **environment, GError **error);

/* The watcher's rate, or 0 if there is to be none. */
unsigned settings_watch_hz(char **environment);
