/* The parts of a report, a file for each. report.c puts them in order. A `*_section` function adds
 * a whole section, and `b` is NULL where one side is described. */
#pragma once

#include "aggregate/summary.h"
#include "compare/comparison.h"
#include "report/document.h"

void outcome_section(GPtrArray *document, const struct comparison *comparison);
void summary_section(GPtrArray *document, const struct summary *summary);
void ledger_section(GPtrArray *document, const struct overview *a, const struct overview *b,
                    const struct comparison *comparison);
void counters_section(GPtrArray *document, const struct overview *overview,
                      const struct counters *a, const struct counters *b);
void findings_sections(GPtrArray *document, const struct comparison *comparison);
void hotspots_sections(GPtrArray *document, const struct summary *summary);
void latencies_section(GPtrArray *document, const GPtrArray *latencies);
void op_changes_section(GPtrArray *document, const GPtrArray *changes);
void resources_section(GPtrArray *document, const char *title,
                       const struct limit_analysis *analysis);
void threads_section(GPtrArray *document, const struct overview *overview);
void provenance_section(GPtrArray *document, const struct overview *a, const struct overview *b,
                        const struct comparison *comparison);

/* A new array of the same `struct op_change`, in the order that reports give them. */
GPtrArray *op_changes_largest_first(const GPtrArray *changes);

/* For the first screen. */
void add_main_findings(struct section *section, const struct comparison *comparison, unsigned rows);
void add_allocator_change(struct section *section, const struct comparison *comparison);
void add_counter_changes(struct section *section, const struct comparison *comparison);
void add_main_moves(struct section *section, const GPtrArray *moves);
void add_tail_change(struct section *section, const struct comparison *comparison);
void add_limit(struct section *section, const struct limit_analysis *analysis);
void add_limit_change(struct section *section, const struct comparison *comparison);

/* "lock store_mutex", "thread indexer", "the 4 worker threads", "the 2 CPUs", "a timer". */
const char *limit_name(const struct limit *limit);

/* The name and how busy it is: "lock store_mutex, held 94% of the time". */
const char *limit_phrase(const struct limit *limit);

/* "cpu 52%, lock 47%" */
const char *ledger_main_states(const double ledger[STATE_COUNT], double total);

/* "3 runs of ./app, 2026-01-31 14:05 to 2026-01-31 14:09; 4 threads on 2 CPUs" */
const char *overview_description(const struct overview *overview);

/* What weights are: "thread time", "cycles". */
const char *weight_noun(const struct profile *profile);
