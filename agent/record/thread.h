/* A thread as the dump knows it: its record, and what its sites are keyed by and written with. */
#pragma once

#include "base/clock.h"
#include "context/locks.h"
#include "context/ops.h"
#include "context/paths.h"
#include "dump/ring.h"

enum {
    THREAD_SPARE_RECORDS = 4
};

/* Begins as zeros for each dump, and then passes from thread to thread. */
struct thread {
    struct dump_thread *record;
    uint64_t timed_ns; /* in all of its timed calls */
    struct fast_clock clock;
    struct ring_writer ring;
    struct lock_cache locks;
    int tid;
    /* The record's figures less the kernel's. */
    uint64_t cpu_offset_ns, runqueue_offset_ns, turns_offset;
    struct spare_record {
        void *routine;
        struct dump_thread *record;
    } spare_records[THREAD_SPARE_RECORDS];
    struct ops ops;
    struct paths paths;
};

/* Gives the calling thread a record, or returns false. `routine` is its start routine, or NULL.
 * `is_new`: its time in the run queue so far belongs to the run. */
bool thread_open(struct thread *thread, void *routine, struct stack_bounds bounds, bool is_new);

/* Notes that the thread is alive, and has used `cpu_clock_ns` in all; 0 if that is unknown. */
void thread_update_cpu(struct thread *thread, uint64_t now_ns, uint64_t cpu_clock_ns);
void thread_update_runqueue(struct thread *thread, uint64_t now_ns, bool is_caller);

/* The kernel's figure for the calling thread, or 0. */
uint64_t thread_read_runqueue_ns(const struct thread *thread);

/* Reads all of the kernel's figures. Returns false if the kernel no longer knows the thread. */
bool thread_update_all(struct thread *thread, uint64_t now_ns, bool is_caller);

/* A clock that stops during the thread's timed calls. Walks that are paced by it cost a thread that
 * mostly waits no greater share of its CPU time than a busy one. */
static inline uint64_t thread_busy_ns(const struct thread *thread, uint64_t now_ns)
{
    return now_ns - thread->timed_ns;
}

/* For a new dump. */
void thread_forget_records(void);
