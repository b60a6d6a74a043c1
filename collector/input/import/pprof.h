/* pprof's protocol buffer. One column gives the weights: the one asked for, else the file's
 * default, else its last. Others may give the counts of samples and of calls. */
#pragma once

#include "input/input.h"

struct profile *pprof_import(GBytes *content, const char *path, const struct input_options *options,
                             GError **error);
