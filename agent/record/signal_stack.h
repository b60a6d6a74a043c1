/* The stack that samples are taken on: a thread's own may have no room for even a signal frame.
 *
 * It is the thread's alternate stack until the program sets one. Then the kernel's frame goes on
 * the program's, and the handler moves here at once. */
#pragma once

#include "base/basics.h"

#include <signal.h>

struct thread;

void signal_stack_install(struct thread *thread);

/* Returns false if the thread is still on it. */
bool signal_stack_remove(struct thread *thread);

void signal_stack_call(struct thread *thread, void (*function)(void *), void *argument);

/* Whether the caller runs on an alternate stack, ours or the program's. */
bool signal_stack_is_in_use(void);

/* sigaltstack as the program should see it. Returns 0 or -errno. */
int signal_stack_change(const stack_t *wanted, stack_t *before);
