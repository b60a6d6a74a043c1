/* Cuts a run into phases that follow one another: at moments where the work changes, and no pool
 * runs straight through. */
#pragma once

#include "bottleneck/usage.h"

/* A new array of doubles: 0, each cut in order, and the run's end. A run whose events are missing
 * or not whole is one phase. */
GArray *phases_find(const struct usage *usage);
