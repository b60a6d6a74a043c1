/* What `diff` and `ab` print. */
#pragma once

#include "analysis/comparison.h"
#include "output/json.h"
#include "output/terminal.h"

enum {
    DIFF_FIRST_SCREEN_LINES = 24
};

/* The first screen, and then the details. */
void diff_print(const struct comparison *comparison, const struct terminal *terminal);

/* The answer, in at most DIFF_FIRST_SCREEN_LINES. Returns how many of the warnings it showed. */
unsigned diff_print_first_screen(const struct comparison *comparison,
                                 const struct terminal *terminal);

/* A summary for a pull request. */
void diff_print_markdown(const struct comparison *comparison, FILE *out);

json_t *diff_json(const struct comparison *comparison);
