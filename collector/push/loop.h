/* Pushes an input to Pyroscope: once, or at intervals for as long as its program runs. */
#pragma once

#include "push/pyroscope.h"

/* Reads the input as it is now. */
typedef struct profile *profile_loader(const void *data, GError **error);

/* An `interval` of 0 seconds sends once. Otherwise the first SIGINT or SIGTERM makes the next
 * round the last. Warns on standard error, and fails if anything was refused or left unsent. */
bool push_loop(struct pyroscope *pyroscope, profile_loader *load, const void *data, double interval,
               GError **error);
