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

/* Whether the calls below are needed; if not, the program's go straight to libc. */
bool sigprof_is_virtual(void);

/* Takes over the calling thread's mask. */
void sigprof_begin_thread(void);

/* As sigaction. */
int sigprof_change_action(int number, const struct sigaction *wanted, struct sigaction *before);

/* As pthread_sigmask. */
int sigprof_change_mask(int how, const sigset_t *wanted, sigset_t *before);

/* The mask to give a call that applies one while it sleeps. Restore `*blocked_before` into
 * `local.blocks_sigprof` afterwards. */
const sigset_t *sigprof_temporary_mask(const sigset_t *wanted, sigset_t *storage,
                                       bool *blocked_before);

/* Around an exec: the next program inherits the real mask and disposition. */
void sigprof_hand_over(void);
void sigprof_take_back(void);

/* Leaves SIGPROF to the program, whose handler is about to be set past the wrappers. */
void sigprof_uninstall(void);
