/* The two sides of a comparison, and what their times are divided by to make them comparable. */
#pragma once

#include "model/run.h"

enum side {
    SIDE_A,
    SIDE_B,
    SIDE_COUNT
};

#define FOR_EACH_SIDE(side) for (enum side side = 0; side < SIDE_COUNT; side++)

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

/* Per second if that is wanted, else per unit of work, else per run: the first that suits all
 * these runs. */
enum basis basis_choose(const GPtrArray *a, const GPtrArray *b, bool per_second);
