/* Tells from a program's file why the agent cannot record it, or not all of it. */
#pragma once

#include <stdbool.h>

struct obstacle {
    const char *message;  /* whole sentences; NULL if nothing is in the way */
    bool forbids_preload; /* the program's loader would fail or complain */
};

/* For a script, looks at its interpreter, which `env` may find in the PATH of `environment`. */
struct obstacle obstacle_find(const char *program, char **environment);
