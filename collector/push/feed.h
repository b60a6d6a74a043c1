/* Feeds an input to Pyroscope: once, or again and again for as long as its program runs. */
#pragma once

#include "push/pyroscope.h"

/* Reads the input as it is now. */
typedef struct profile *feed_loader(const void *data, GError **error);

struct feed {
    struct pyroscope *pyroscope;
    feed_loader *load;
    const void *data;
    double interval; /* seconds between readings; 0 to send once */
};

/* Tells of trouble on standard error as it goes. Fails if anything was refused or left unsent. */
bool feed_run(const struct feed *feed, GError **error);
