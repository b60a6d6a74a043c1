/* Text printed to memory, so that it can be measured or put elsewhere before it is shown. */
#pragma once

#include "output/terminal.h"

struct draft {
    struct terminal terminal; /* print to this */
    char *text;
    size_t length;
};

/* The draft's terminal is like `terminal`. */
void draft_open(struct draft *draft, const struct terminal *terminal);

/* The caller frees the text with free(). */
char *draft_close(struct draft *draft);
