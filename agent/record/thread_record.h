/* A thread's record in the dump: its lifetime, and the kernel's figures for it. */
#pragma once

#include "base/basics.h"

struct thread;

/* For the calling thread. `is_new_thread`: its time in the run queue so far belongs to the run. */
bool thread_record_open(struct thread *thread, bool is_new_thread);

/* Notes that the thread is alive, and has used `cpu_clock_ns` in all; 0 if that is unknown. */
void thread_record_update(struct thread *thread, uint64_t now_ns, uint64_t cpu_clock_ns);
void thread_record_update_runqueue(struct thread *thread, uint64_t now_ns);

/* Both of those, for any thread. */
void thread_record_settle(struct thread *thread, uint64_t now_ns);

/* For a new dump. */
void thread_records_forget_all(void);
