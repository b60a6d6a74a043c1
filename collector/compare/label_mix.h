/* Whether two sides served the same mix of labelled work. */
#pragma once

#include "model/profile.h"
#include "stats/basis.h"

struct label_mix {
    const char *label; /* "KEY=VALUE": the one whose share differs most, or NULL */
    double share[SIDE_COUNT];
    double distance; /* between those shares */
    bool of_ops;     /* shares of the ops' count; without ops, of the time */
};

/* A key with one value on each side, such as version=1 against version=2, is what tells the sides
 * apart, and is no part of the mix. */
struct label_mix label_mix_compare(const struct profile *a, const struct profile *b);
