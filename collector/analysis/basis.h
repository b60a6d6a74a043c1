/* The two sides of a comparison, and what their times are divided by to make them comparable. */
#pragma once

#include "model/run.h"

enum side {
    SIDE_A,
    SIDE_B,
    SIDE_COUNT
};

enum basis {
    BASIS_PER_RUN,
    BASIS_PER_WORK,
    BASIS_PER_SECOND,
};

/* "before" or "after" */
const char *side_name(enum side side);

/* "per_run" */
const char *basis_name(enum basis basis);

/* "per run" */
const char *basis_phrase(enum basis basis);

/* What a run's times are divided by. */
double basis_divisor(enum basis basis, const struct run *run);

/* Whether every one of these runs has such a divisor. */
bool basis_suits(enum basis basis, const GPtrArray *runs);
