/* A perf event that sends the calling thread SIGPROF more often than the kernel's tick can. It
 * fires in user mode only, which needs no privilege and interrupts no sleep. One mapped page keeps
 * it alive, so it holds no descriptor; a fork does not copy it, and an exec ends it. */
#pragma once

#include "base/basics.h"

#include <signal.h>

/* Returns the page, or NULL if the kernel refuses. */
void *task_clock_open(int tid, uint64_t period_ns);

/* Of any thread. `page` may be NULL. */
void task_clock_close(void *page);

/* Unlike a timer's, its signal would outlast an exec from a handler that blocks it. */
void task_clock_discard_pending(void);

static inline bool task_clock_sent(const siginfo_t *signal)
{
    return signal->si_code == POLL_IN;
}

/* The calling thread's time in the kernel, as its ticks have found it. */
uint64_t task_clock_kernel_ns(void);
