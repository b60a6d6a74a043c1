/* A document and the data for its charts, as a new reference. page/content.d.ts describes it. It is
 * private to the page's script, and no promise as --json is. */
#pragma once

#include "aggregate/summary.h"
#include "compare/comparison.h"

#include <jansson.h>

/* There are timelines only if the profiles were loaded with their events. */
json_t *html_content_of_comparison(const struct comparison *comparison, const GPtrArray *document);
json_t *html_content_of_summary(const struct summary *summary, const GPtrArray *document);
