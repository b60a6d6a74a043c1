/* Tools that cannot share a process with the agent. They take its lock-free code for races and its
 * stack reads for errors, or run its signal handler late, on a stack and with a context of theirs.
 */
#pragma once

/* The name of such a tool that is at work in this process, or NULL. For the constructor only. */
const char *instrumentation_in_use(void);
