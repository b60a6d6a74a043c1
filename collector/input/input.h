/* Opens an INPUT: a run directory, a dump, or another profiler's file, told apart by content. */
#pragma once

#include "base/error.h"
#include "model/label_query.h"
#include "model/profile.h"

struct input_options {
    bool with_events;    /* read the ring too: for timelines, ranges and phases */
    bool merge;          /* pool runs even if their builds, commands or settings differ */
    bool keeps_spelling; /* of a folded file's names: it is only being converted */
    const struct label_query *where; /* chooses among runs, before they are pooled; or NULL */

    /* Each may be NULL. */
    const char *column; /* which kind of value to read, where there are several */
    const char *side;   /* "a" or "b": the column to read from a two-column folded file */
    const char *unit;   /* of a folded file's weights */
};

/* `path` may also be a pipe, or "-" for standard input. */
struct profile *input_load(const char *path, const struct input_options *options, GError **error);

bool input_is_dump(const char *path);

/* Whether the file holds both sides of a diff. */
bool input_has_two_sides(const char *path);
