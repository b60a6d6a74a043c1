/* The agent's memory for threads, a slot for each. A slot is never unmapped, but passes to a later
 * thread, so any thread may read it. Lock-free. */
#pragma once

#include "libc/glibc.h"
#include "sample/sampler.h"

/* What pthread_create was asked to run. */
struct launch {
    void *routine, *argument;
    size_t stack_size;
    bool blocks_sigprof;
};

/* The thread's signal stack lies just below this. */
struct slot {
    struct timed_calls calls;
    struct allocator allocator;
    struct sampler sampler;
    struct launch launch;
    const struct local *local; /* NULL once the thread is ending */
    pthread_t self;
    unsigned index;
    unsigned generation; /* of the dump that `thread` refers to */
    struct thread thread;
    struct dilator dilator;
};

/* NULL if there is no more. */
struct slot *slots_reserve(void);
void slots_mark_recording(const struct slot *slot);
void slots_release(const struct slot *slot);

/* Visits the slots whose threads are being recorded. */
#define FOR_EACH_SLOT(slot)                                                                        \
    for (struct slot *slot = slots_next(NULL); slot; slot = slots_next(slot))
struct slot *slots_next(const struct slot *previous);

/* `kept` may be NULL. */
bool slots_are_all_free_but(const struct slot *kept);
void slots_release_all_but(const struct slot *kept);
