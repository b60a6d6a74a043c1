/* What a page shows, as a new reference. page/content.d.ts describes it. It is private to the
 * page's script, and no promise as --json is. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/summary.h"

#include <jansson.h>

/* There are timelines only if the profiles were loaded with their events. */
json_t *html_content_of_comparison(const struct comparison *comparison);
json_t *html_content_of_summary(const struct summary *summary);
