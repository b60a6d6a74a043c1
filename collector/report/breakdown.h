/* A breakdown as `top`, `peek` and `list` show it. Its detail decides which. */
#pragma once

#include "compare/breakdown.h"
#include "report/document.h"

struct breakdown_view {
    const struct breakdown *breakdown;
    unsigned shown;      /* how many of its functions */
    GHashTable *sources; /* a file's name to its `struct source_text`, or to NULL */
    const GPtrArray *warnings;
};

GPtrArray *report_breakdown(const struct breakdown_view *view);
