/* Notices a load that ran for a fixed time. Both sides then take as long, and the faster one just
 * does more, which shows in how often it made its calls. */
#pragma once

#include "compare/comparison.h"

/* `what` is NULL unless the sides seem to have done different work in the same time. */
struct work_done work_done_compare(const struct comparison *comparison);
