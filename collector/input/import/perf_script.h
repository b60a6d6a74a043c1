/* The text that perf script prints. One event is read, weighed by its periods if they are there. */
#pragma once

#include "input/input.h"

bool perf_script_recognise(GBytes *content);

struct profile *perf_script_import(GBytes *content, const char *path,
                                   const struct input_options *options, GError **error);
