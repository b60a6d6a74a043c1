/* The one place for the slow work of meeting new code: a large stack, used by one thread at a
 * time with its signals blocked. Everything that calls libunwind runs here. */
#pragma once

#include "base/basics.h"

bool workshop_start(void);

/* Runs job(argument) there. Gives up, and returns false, if it stays occupied for long. */
bool workshop_run(void (*job)(void *), void *argument);

/* Whether the calling thread is in the workshop. */
bool workshop_is_here(void);

/* Whether a job has used nearly all of the stack. */
bool workshop_is_nearly_full(void);

/* Keeps it empty across a fork, since a job cut in half would close it to the child for good. */
void workshop_before_fork(void);
void workshop_after_fork(void);
