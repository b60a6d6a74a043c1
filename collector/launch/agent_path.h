/* Finds the agent that belongs to this collector. */
#pragma once

#include "base/error.h"

/* Its path, in a form that LD_PRELOAD accepts. Looks beside the collector's real executable, then
 * in its installation's library directory. */
const char *agent_path_find(GError **error);
