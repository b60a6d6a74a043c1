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
    double *settled; /* the backlog's count of what needs no more sending */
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

typedef struct backlog Backlog;

struct backlog *backlog_create(void);
void backlog_destroy(struct backlog *backlog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Backlog, backlog_destroy)

/* A new array of `struct batch`, each with some increment, all of them positive. */
GPtrArray *backlog_collect(struct backlog *backlog, const struct profile *profile);

/* Takes increments off the backlog. Those that are not settled come again with the next batches. */
void backlog_settle(const struct increment *increments, size_t count);
