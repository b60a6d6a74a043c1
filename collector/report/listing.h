/* A function's source lines, each with its weight. */
#pragma once

#include "report/breakdown.h"

void listing_add(const struct breakdown_view *view, const struct row *function,
                 struct section *section);
