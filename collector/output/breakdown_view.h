/* A breakdown as `top`, `peek` and `list` show it. Its detail decides which. */
#pragma once

#include "analysis/breakdown.h"
#include "output/terminal.h"

#include <jansson.h>

struct breakdown_view {
    const struct breakdown *breakdown;
    unsigned shown;      /* how many of its functions */
    GHashTable *sources; /* a file's name to its `struct source_text`, or to NULL */
    const GPtrArray *warnings;
};

void breakdown_print(const struct breakdown_view *view, const struct terminal *terminal);
json_t *breakdown_json(const struct breakdown_view *view);
