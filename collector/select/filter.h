/* Narrows a profile to the time that the user asked about. It changes the model itself, so every
 * analysis and view sees the same part. */
#pragma once

#include "base/pattern.h"
#include "model/label_query.h"
#include "model/profile.h"

/* The arrays hold `struct pattern`. A frame matches by its function or its source file. */
struct filter {
    unsigned states;    /* a bit for each state to keep */
    GPtrArray *threads; /* one of these must match the thread's name, or be its id */
    GPtrArray *focus;   /* each of these must match some frame of the path */
    GPtrArray *ignore;  /* none of these may */
    GPtrArray *hide;    /* frames to leave out of the paths that stay; their time is kept */
    struct label_query where;
};

/* A new filter keeps everything. */
void filter_init(struct filter *filter);
void filter_deinit(struct filter *filter);

/* `list` is "lock", "lock,fsync", or "all,-idle", which can be written "-idle". */
bool filter_parse_states(const char *list, unsigned *states, GError **error);

/* Fails if no run has the labels asked for. Other filters may leave a profile without sites. */
bool filter_apply(const struct filter *filter, struct profile *profile, GError **error);
