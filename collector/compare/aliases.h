/* The names under which two sides' functions are compared, and what their frames gave away. */
#pragma once

#include "aggregate/aggregate.h"

struct aliases {
    /* A function to its name in the comparison, or to NULL if it counts as part of its caller. */
    GHashTable *names[SIDE_COUNT];

    /* Filled as an aggregate is built with aliases_renaming(). */
    GHashTable *inlined[SIDE_COUNT], *called[SIDE_COUNT]; /* functions seen so */
    GHashTable *unnamed[SIDE_COUNT]; /* functions without a name, to their build id */
    GHashTable *of_system;           /* functions in the system's own programs and libraries */
};

void aliases_init(struct aliases *aliases);
void aliases_deinit(struct aliases *aliases);

/* For aggregate_create(). */
struct renaming aliases_renaming(struct aliases *aliases);

/* Stripped code goes by its address, which means nothing in another build. If both sides have such
 * code that the other lacks, this gives all of a module's one name. Returns whether it did. */
bool aliases_merge_rebuilt_code(struct aliases *aliases);

/* Whether a function was only ever seen inlined on this side, and never on the other. */
bool aliases_inlined_only_on(const struct aliases *aliases, const char *function, enum side side);
