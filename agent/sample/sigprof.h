/* Shares SIGPROF with the program, which must see no sign of the sampler.
 *
 * The agent's handler stays installed and the signal unblocked, whatever the program asks. What
 * it asked is remembered, reported back to it, and applied to every SIGPROF that is not a tick.
 * Once the program has a handler for it, masks are applied for real, and a thread that blocks
 * SIGPROF goes unsampled meanwhile. */
#pragma once

#include "base/basics.h"

#include <signal.h>

/* For the constructor only. */
void sigprof_install(void);

/* Whether the calls below are needed; if not, the program's go straight to libc. They do in a vfork
 * child, where asking first gives the kernel the state that the child should have inherited. */
bool sigprof_is_virtual(void);

/* Takes over the calling thread's mask. */
void sigprof_begin_thread(void);

/* As sigaction. */
int sigprof_change_action(int number, const struct sigaction *wanted, struct sigaction *before);

/* Handlers on an alternate stack are sampled while all such stacks are known to have room. */
void sigprof_before_signal_stack(const stack_t *wanted);

/* As pthread_sigmask. */
int sigprof_change_mask(int how, const sigset_t *wanted, sigset_t *before);

/* The mask to give a call that applies one while it sleeps. Restore `*blocked_before` into
 * `local.blocks_sigprof` afterwards. */
const sigset_t *sigprof_temporary_mask(const sigset_t *wanted, sigset_t *storage,
                                       bool *blocked_before);

/* Whether the program has SIGPROF blocked or ignored, unknown to the kernel. */
bool sigprof_has_state_to_inherit(void);

/* Around an exec, or a call in which libc forks and executes: the new program inherits what the
 * kernel knows. The first returns what to pass to the second. */
bool sigprof_before_exec(void);
void sigprof_after_exec(bool was_ignored);

void sigprof_before_vfork(void);
void sigprof_after_fork(void);

/* Leaves SIGPROF to the program, whose handler is about to be set past the wrappers. */
void sigprof_uninstall(void);
