/* A comparison's explanation (compare/explanation.h) in words. */
#pragma once

#include "compare/comparison.h"

/* Each is whole sentences. One of them may be NULL. */
struct headline {
    const char *lead; /* "The bottleneck moved." */
    const char *rest;
};

struct headline headline_of(const struct comparison *comparison);
