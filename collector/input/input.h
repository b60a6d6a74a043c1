/* Opens an INPUT: a run directory, a dump, or another profiler's file, told apart by content. */
#pragma once

#include "base/error.h"
#include "model/label_query.h"
#include "model/profile.h"

struct input_options {
    bool with_events; /* read the ring too: for timelines, ranges and phases */
    bool merge;       /* pool runs even if their builds, commands or settings differ */
    const struct label_query *where; /* chooses among runs, before they are pooled; or NULL */
    const char *column; /* of an imported file with several kinds of value; NULL for its default */
};

struct profile *input_load(const char *path, const struct input_options *options, GError **error);
