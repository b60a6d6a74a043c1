/* Fills in what later stages read from the model but no input says: thin wrappers, the names of
 * locks, the threads' pools, and which waits are parked. It runs before any filter, so a filtered
 * view calls things what the whole one does. */
#pragma once

#include "model/profile.h"

/* Two sides are classified together, so that their names agree. `b` may be NULL. */
void classify(struct profile *a, struct profile *b);
