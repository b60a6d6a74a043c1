/* Starts and ends the recording of each thread, and acts on all of them at once. */
#pragma once

#include "lifecycle/slots.h"

/* For the constructor only. */
void threads_start(void);

/* Starts recording the calling thread, as the only one that is known. */
void threads_begin_with_caller(void);

/* For a new thread, with the slot that its creator reserved. */
void threads_begin_new(struct slot *slot, struct stack_bounds bounds);

/* For a calling thread that libc started for itself, or that is older than the agent. */
void threads_adopt_caller(void);

/* In a forked child: the other threads are gone, and this one has no record yet. */
void threads_forget_all(void);

/* Brings every record up to `now_ns`. Returns whether no other thread can write to the dump. */
bool threads_update_all(uint64_t now_ns);

void threads_stop_sampling(void);

/* Stops it for a program that is about to set SIGPROF's handler past the wrappers. */
void threads_give_up_sigprof(void);

/* For a calling thread that is about to forbid itself the time stamp counter. */
void threads_avoid_counter(void);

void threads_rename(pthread_t which, const char *name);
