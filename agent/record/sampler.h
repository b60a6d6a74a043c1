/* Samples each thread by a timer on its own CPU clock. Such timers count time in the kernel, do
 * not interrupt sleeps, and do not survive exec. */
#pragma once

#include "base/basics.h"

#include <signal.h>

struct thread;

struct sampler_state {
    int timer_plus_one; /* 0 for none */
    bool is_paused;
    unsigned count;
    uint64_t last_cpu_ns, last_runqueue_update_ns;
};

/* For the constructor only. With 0 Hz there are no timers, and SIGPROF is left alone. */
void sampler_start(unsigned hz);

/* No thread gets a timer from now on, and threads end without system calls. */
void sampler_stop_for_good(void);

void sampler_begin_thread(struct thread *thread);

/* Returns whether the thread's signal stack is free for another. */
bool sampler_end_thread(struct thread *thread);
void sampler_delete_timer(struct sampler_state *sampler);

/* Of the calling thread. */
void sampler_set_paused(bool paused);

bool sampler_owns(const siginfo_t *signal);

/* Takes the sample for a signal that the sampler owns. */
void sampler_tick(ucontext_t *context);
