/* A thread's working memory, its beginning and end, and its way into the agent's bookkeeping. */
#pragma once

#include "dump/ring.h"
#include "record/allocator_state.h"
#include "record/local.h"
#include "record/ops.h"
#include "record/paths.h"
#include "record/sampler.h"
#include "record/waits.h"
#include "start/process.h"

#include <limits.h>
#include <pthread.h>

enum {
    THREAD_SIGNAL_STACK_SIZE = 256 << 10, /* the program's SA_ONSTACK handlers may run on it too */
    THREAD_SPARE_RECORDS = 4,
};

/* What pthread_create was asked to run. */
struct launch {
    void *routine, *argument;
    size_t stack_size;
    bool blocks_sigprof;
};

/* The signal stack lies just below this. */
struct thread {
    struct allocator_state allocator;
    struct dump_thread *record;
    const struct local *local; /* NULL once it is ending */
    unsigned slot;
    int tid;
    pthread_t self;
    struct launch launch;
    struct stack_bounds bounds;
    stack_t own_signal_stack; /* as far as the program knows */
    uint64_t random;
    uint64_t cpu_offset_ns, runqueue_offset_ns; /* the record's figures less the kernel's */
    struct sampler_state sampler;
    struct wait_state wait;

    /* What follows refers to one dump, and is cleared for the next. */
    unsigned generation;
    struct spare_record {
        void *routine;
        struct dump_thread *record;
    } spare_records[THREAD_SPARE_RECORDS];
    struct ring_writer ring;
    struct ops_state ops;
    struct paths_state paths;
};

/* For the constructor only. */
void threads_start(void);

/* Starts recording the calling thread, as the only one that is known. */
void threads_begin_with_caller(void);

/* In a forked child: the other threads are gone, and this one has no record yet. */
void threads_forget_all(void);

/* Brings every record up to `now_ns`. Returns whether no other thread can write to the dump. */
bool threads_settle_all(uint64_t now_ns);
void threads_stop_sampling(void);
void threads_rename(pthread_t which, const char *name);

/* For a new thread, with the slot that its creator reserved. */
void thread_begin(struct thread *thread, struct stack_bounds bounds);

struct thread *thread_enter_slowly(uintptr_t frame, bool may_adopt);

/* Begins bookkeeping for a wrapper whose frame is `frame`. Returns NULL if the call is not to be
 * recorded; otherwise thread_leave must follow. */
static inline struct thread *thread_enter(uintptr_t frame, bool may_adopt)
{
    struct thread *thread = local.thread;
    if (UNLIKELY(!thread || local.inside || local.busy || local.has_vforked ||
                 !process_is_recording()) &&
        !(thread = thread_enter_slowly(frame, may_adopt)))
        return NULL;
    local.busy = frame;
    SIGNAL_FENCE();
    return thread;
}

static inline void thread_leave(void)
{
    SIGNAL_FENCE();
    local.busy = 0;
}

/* For a longjmp out of a signal handler that interrupted a wrapper. */
void thread_leave_by_jump(void);

/* Whether the caller is the child of a vfork that this thread made. */
bool thread_is_borrowed(void);
