/* A function's source lines, each with its weight. */
#pragma once

#include "output/breakdown_view.h"

void listing_print(const struct breakdown_view *view, const struct row *function,
                   const struct terminal *terminal);
