/* Which frame gets the blame: the innermost one that a person could go and edit. So not the
 * runtime's, nor stripped code, nor a thin wrapper such as Mutex::Lock. */
#pragma once

#include "model/run.h"

bool frame_takes_blame(const struct frame *frame);

/* The path cut at its innermost such frame. May be NULL. */
const struct stack *stack_blamed_part(const struct stack *stack);

/* That frame's function, or failing that stack_function(). */
const char *stack_blamed_function(const struct stack *stack);

/* Whether only the runtime calls its innermost frame, as with main or a thread's start function. */
bool stack_is_start(const struct stack *stack);

/* "parse", or for a timed call "fsync in commit" (see name_within()). */
const char *site_task(const struct site *site);

/* Where Python, Node or Java names a script's functions, makes the engine and its library runtime.
 * Where it does not, the engine's own names are the best there are. */
void blame_mark_engines(struct run *run);
