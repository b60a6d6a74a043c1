/* Two made-up sides and their comparison, for tests of `diff`. */
#pragma once

#include "made_up.h"
#include "testing.h"

#include "base/each.h"
#include "base/name.h"
#include "compare/comparison.h"

struct pair {
    struct profile *a, *b;
    struct experiment *experiment;
    struct comparison_options options;
    struct comparison *comparison;
    char *text;
};

typedef struct pair Pair;

/* Two profiles with no runs yet. */
struct pair *pair_create(void);
void pair_destroy(struct pair *pair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pair, pair_destroy)

/* Adds a run from lines of "THREAD STATE PATH SECONDS". Threads whose names differ only by a number
 * share a pool, and "main" is the process's first. The run lasts as long as its longest thread. */
struct run *run_from_text(struct profile *profile, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The site that line `index` made. */
struct site *site_at(const struct run *run, unsigned index);

const struct comparison *pair_compare(struct pair *pair);

/* The findings, as "-cpu:parse +lock:store". */
const char *pair_findings(struct pair *pair);

/* Their codes, as "trend two_humps". */
const char *pair_warnings(struct pair *pair);

/* The first screen. It lasts until the next call. */
const char *pair_screen(struct pair *pair);

/* The same on one line, wherever it was wrapped. */
const char *pair_prose(struct pair *pair);
