/* Seconds added up by name. */
#pragma once

#include <glib.h>

struct tally_entry {
    const char *name;
    double seconds;
};

/* Begins as zeros. */
struct tally {
    GHashTable *entries;
    double total;
};

void tally_deinit(struct tally *tally);

/* A NULL name is ignored. */
void tally_add(struct tally *tally, const char *name, double seconds);

/* The name with the most seconds, or NULL. */
const char *tally_top(const struct tally *tally);

/* A new array of the `limit` largest entries, largest first. */
GArray *tally_largest(const struct tally *tally, unsigned limit);

double tally_share(const struct tally *tally, const char *name);

/* How much of their shares two tallies have in common, from 0 to 1. */
double tally_overlap(const struct tally *a, const struct tally *b);
