/* Weight by call path, with frames told apart by function alone: what a flame graph draws. */
#pragma once

#include "model/profile.h"

enum {
    PATH_MAX_SIDES = 2
};

struct path_total {
    const struct stack *stack;     /* its frames have a function and nothing else */
    double weight[PATH_MAX_SIDES]; /* of each profile: see paths_stored_weight() */
};

/* A new array of `struct path_total`, in the order of their names, callers first.
 * `second` may be NULL. */
GPtrArray *paths_total(const struct profile *first, const struct profile *second);

/* A site's part in the mean per run, in the unit that files store: whole nanoseconds for times,
 * so that every export adds up to the same figures, and any other unit as it is. */
double paths_stored_weight(const struct profile *profile, const struct site *site);

/* The share of the weight that changes when those are rounded to whole numbers. */
double paths_rounding_error(const struct profile *profile);
