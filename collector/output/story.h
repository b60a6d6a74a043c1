/* A comparison in plain sentences, for the terminal, Markdown and HTML alike.
 * Each result is a name (base/name.h), or NULL where there is nothing to say. */
#pragma once

#include "analysis/comparison.h"

/* "Elapsed time: 1.89 s → 1.87 s (-1.1%)." */
const char *story_outcome(const struct comparison *comparison);

/* What follows "Verdict: faster": the evidence, and what would settle an open case. */
const char *story_evidence(const struct comparison *comparison);

/* How large a change noise alone made, if the experiment measured it. */
const char *story_noise_floor(const struct comparison *comparison);

/* "The bottleneck moved." or "Nothing changed beyond noise." */
const char *story_headline(const struct comparison *comparison);

/* What shrank, what grew, and how much of the saving came back. */
const char *story_shift(const struct comparison *comparison);

/* Where the allocator leads the findings: whether it was called more, or contended. */
const char *story_allocator(const struct comparison *comparison);

/* What the findings' figures are: "thread time per run, seen once". */
const char *story_basis(const struct comparison *comparison);

/* "tokenize is now scan_tokens" */
const char *story_move(const struct move *move);

/* The pairs' correlation and the agent's cost. */
const char *story_measurement(const struct comparison *comparison);
