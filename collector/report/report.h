/* What `diff`, `ab` and `report` say, as new documents. */
#pragma once

#include "aggregate/summary.h"
#include "compare/comparison.h"
#include "report/document.h"

enum {
    FIRST_SCREEN_LINES = 24
};

typedef unsigned document_height(const GPtrArray *document);

/* Its first screen is cut back until `height` says that it fits. */
GPtrArray *report_comparison(const struct comparison *comparison, document_height *height);

GPtrArray *report_summary(const struct summary *summary);
