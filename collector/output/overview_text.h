/* The parts of `report` that `diff` prints for each side too. */
#pragma once

#include "analysis/latency.h"
#include "analysis/overview.h"
#include "output/table.h"

/* "3 runs of ./app, 2026-01-31 14:05 to 2026-01-31 14:09; 4 threads on 2 CPUs" */
const char *overview_description(const struct overview *overview);

/* "Elapsed time: 1.89 s.", and "It did 500 units of work, one every 3.78 ms." NULL if unknown. */
const char *overview_elapsed(const struct overview *overview);
const char *overview_work(const struct overview *overview);

/* "Allocations" with their exact count and size, for one side or two. `after` may be NULL. */
void overview_print_allocations(const struct overview *before, const struct overview *after,
                                const struct terminal *terminal);

/* What a state means, in a few words. */
const char *state_meaning(enum state state);

/* A table of latencies, with its heading. */
struct table *latency_table_create(void);
void latency_table_add(struct table *table, const char *name, const struct latency *latency);

/* Prints it, and explains its marks if any of these latencies has one. */
void latency_table_print(const struct table *table, bool has_marks,
                         const struct terminal *terminal);

/* Whether a percentile of it, or of one of its sets of labels, lacks observations. */
bool latency_has_marks(const struct latency *latency);
