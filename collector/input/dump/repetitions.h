/* Chooses which of a directory's runs to read together. To average different builds, commands or
 * settings would describe a program that never ran. */
#pragma once

#include "input/input.h"

/* Keeps in `runs` (struct listed_run) those that best match `options->where` and, unless
 * `options->merge`, repeat the newest of these. A warning names the rest. */
void repetitions_choose(GPtrArray *runs, const struct input_options *options,
                        struct profile *profile);
