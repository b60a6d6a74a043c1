/* Folded stacks: "main;parse 12", or "main;parse 12 30" for the two sides of a diff. The file does
 * not say what its weights are, so they count as samples only if the user says so. */
#pragma once

#include "input/input.h"

bool folded_has_two_columns(GBytes *content);

struct profile *folded_import(GBytes *content, const char *path,
                              const struct input_options *options, GError **error);
