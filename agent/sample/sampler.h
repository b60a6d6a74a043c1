/* Samples each thread by a timer on its own CPU clock. Such timers count time in the kernel, do
 * not interrupt sleeps, and do not survive exec. They fire only on the kernel's tick, so for a
 * higher rate a task clock samples user mode, and the timer stands for the kernel's time alone. */
#pragma once

#include "dilate/dilator.h"
#include "record/allocator.h"
#include "record/timed_calls.h"
#include "sample/signal_stack.h"

/* One thread's. The first five fields are its owner's to set. */
struct sampler {
    struct thread *thread;
    struct timed_calls *calls;
    const struct allocator *allocator;
    struct dilator *dilator;
    struct signal_stack stack;

    int timer_plus_one; /* 0 for none */
    void *task_clock;   /* or NULL */
    bool wants_task_clock, is_paused;
    unsigned count;
    uint64_t last_cpu_ns, last_kernel_ns, last_timed_ns, last_update_ns;
};

/* For the constructor only. Until then, threads get no timers. */
void sampler_start(unsigned hz);

/* No thread gets a timer from now on, and threads end without system calls. */
void sampler_stop_for_good(void);

/* Returns whether the calling thread has got a timer. `index` is unique among live threads, and
 * as low as can be. */
bool sampler_begin_thread(struct sampler *sampler, unsigned index);

/* The calling thread takes no more samples. Its timer and stack are left as they are. */
void sampler_detach_thread(void);

/* Removes those too. Returns whether the signal stack is free for another thread. */
bool sampler_end_thread(struct sampler *sampler);

/* Of any thread. */
void sampler_delete_timer(struct sampler *sampler);

/* Of the calling thread. */
void sampler_set_paused(bool paused);

/* The calling thread's, or NULL if it has none. */
struct signal_stack *sampler_signal_stack(void);

bool sampler_owns(const siginfo_t *signal);

/* Takes the sample for a signal that the sampler owns. */
void sampler_tick(const siginfo_t *signal, ucontext_t *context);
