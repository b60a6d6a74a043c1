/* A large stack for the slow work on a new module or address, used by one thread at a time with its
 * signals blocked. Everything that calls libunwind runs here. */
#pragma once

#include "base/basics.h"

bool scratch_stack_start(void);

/* Runs job(argument) there. Gives up, and returns false, if it stays occupied for long. */
bool scratch_stack_call(void (*job)(void *), void *argument);

/* Whether the calling thread is on it. */
bool scratch_stack_is_current(void);

/* A job that recurses must stop when its frames get below this. */
uintptr_t scratch_stack_limit(void);

/* Keeps it free across a fork: a child would find it locked for good, and a job half done. */
void scratch_stack_before_fork(void);
void scratch_stack_after_fork(void);
