/* The limit of a run in words. Each function prints nothing if the limit is unknown. */
#pragma once

#include "analysis/limit.h"
#include "output/terminal.h"

/* "lock store_mutex", "thread indexer", "the 4 worker threads", "the 2 CPUs", "a timer". */
const char *limit_text_name(const struct limit *limit);

/* The name and how busy it is: "lock store_mutex, held 94% of the time". */
const char *limit_text_phrase(const struct limit *limit);

/* For the first screen of a report: the limit, and what speed elsewhere could gain. */
void limit_text_summary(const struct terminal *terminal, const struct limit_analysis *analysis);

/* For the first screen of a diff: the limit now and whether it moved; then, if both are known,
 * the change that Amdahl's law promised (limit_amdahl_change) and the change measured. */
void limit_text_shift(const struct terminal *terminal, const struct limit_analysis *before,
                      const struct limit_analysis *after, double promised, double measured);

/* Under a heading: how busy each resource is, and who waits for whom. */
void limit_text_details(const struct terminal *terminal, const char *heading,
                        const struct limit_analysis *analysis);
