/* What has not been sent yet of a profile that may still be growing.
 *
 * It goes by whole-run totals and not by events, so nothing is lost when a ring wraps or a server
 * is away for a while, and nothing is sent twice. */
#pragma once

#include "model/profile.h"

/* A call path's growth, in the unit that files store: whole nanoseconds for times. */
struct increment {
    const struct stack *stack;
    double weight;
    double *acknowledged; /* in the backlog: what the server has accepted or refused */
};

/* The increments of one run that share a state and labels. */
struct batch {
    enum state state;
    const char *labels;
    const char *unit;
    const char *program; /* NULL if unknown */
    double from, until;  /* Unix times; NAN if unknown */
    double sample_period;
    GArray *increments;
};

/* A backlog maps a run's id to what has been acknowledged of it. */
GHashTable *backlog_create(void);

/* A new array of `struct batch`, each with some increment, all of them positive. */
GPtrArray *backlog_collect(GHashTable *backlog, const struct profile *profile);

/* Increments that are not acknowledged come again with the next batches. */
void backlog_acknowledge(const struct increment *increments, size_t count);
