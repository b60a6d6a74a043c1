/* What `top`, `peek` and `list` share: their options, and the way from inputs to output. */
#pragma once

#include "cli/command.h"
#include "compare/breakdown.h"

extern const struct option_spec explore_option_specs[];

/* With any detail, the first operand is the pattern of the functions to show.
 * Returns the exit status. */
int explore(const struct arguments *arguments, enum breakdown_detail detail, GError **error);
