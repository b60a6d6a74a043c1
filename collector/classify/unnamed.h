/* Says what would give names, where much of a recording's work has none. */
#pragma once

#include "model/profile.h"

/* Call it after blame_mark_engines(). */
void unnamed_warn(struct profile *profile);
