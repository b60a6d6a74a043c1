/* Reads other profilers' files: pprof, folded stacks and perf script's text. Their content is
 * untrusted. Each gives one run, with a warning that says what the file cannot show. */
#pragma once

#include "input/input.h"

/* `content` comes from content.h, and is told apart by itself. `path` is for messages. */
struct profile *import_content(GBytes *content, const char *path,
                               const struct input_options *options, GError **error);

/* Whether it is folded stacks with two weights on every line. */
bool import_has_two_sides(GBytes *content);
