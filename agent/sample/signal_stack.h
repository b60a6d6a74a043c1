/* The stack that samples are taken on: a thread's own may have no room for even a signal frame.
 *
 * It is the thread's alternate stack until the program sets one. Then the kernel's frame goes on
 * the program's, and the handler moves here at once. */
#pragma once

#include "base/basics.h"

#include <signal.h>

enum {
    SIGNAL_STACK_SIZE = 256 << 10 /* the program's SA_ONSTACK handlers may run on it too */
};

struct signal_stack {
    char *top;
    stack_t programs; /* the thread's alternate stack, as far as the program knows */
};

void signal_stack_install(struct signal_stack *stack);

/* Returns false if the thread is still on it. */
bool signal_stack_remove(const struct signal_stack *stack);

void signal_stack_call(const struct signal_stack *stack, void (*function)(void *), void *argument);

/* Whether the caller runs on an alternate stack, the agent's or the program's. */
bool signal_stack_is_in_use(void);

/* sigaltstack as the program should see it. `stack` is NULL in a thread that has none of the
 * agent's. Returns 0 or -errno. */
int signal_stack_change(struct signal_stack *stack, const stack_t *wanted, stack_t *before);
