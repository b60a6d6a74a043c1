/* Pools that run for as long as the others do, and so cannot make a run longer: a flusher on a
 * timer, a main thread that sleeps until its workers are done. */
#pragma once

#include "bottleneck/usage.h"

/* A new array by pool index. */
bool *followers_find(const struct usage *usage);

/* A new array by pool index: whether other pools often waited to be woken by it. */
bool *followers_find_awaited(const struct usage *usage);
