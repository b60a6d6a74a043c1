/* The options that every reading command shares, and the loading of its inputs under them. */
#pragma once

#include "cli/command.h"
#include "model/profile.h"

extern const struct option_spec input_option_specs[];

enum input_side {
    INPUT_ONLY,
    INPUT_BEFORE,
    INPUT_AFTER,
};

/* Loads `path` and applies the filters in `arguments` that concern this side. */
struct profile *inputs_load(const struct arguments *arguments, const char *path,
                            enum input_side side, bool with_events, GError **error);
