/* Frames that say little about whose time it is: stripped code, and thin wrappers such as
 * Mutex::Lock. Reports look past them to the callers that a person would edit. */
#pragma once

#include "model/run.h"

/* Whether it stands for stripped code: "liblzma+0x1a2b0". */
bool function_is_unnamed(const char *function);

/* Whether it is that, or by its name a thin wrapper around this state's calls. */
bool function_says_little(const char *function, enum state state);

/* The path cut at its innermost frame that is none of those, nor the runtime's. May be NULL. */
const struct stack *stack_telling_part(const struct stack *stack, enum state state);

/* That frame's function, or failing that stack_function(). */
const char *stack_telling_function(const struct stack *stack, enum state state);

/* "parse", or for a timed call "fsync in commit". */
const char *site_doing(const struct site *site);
