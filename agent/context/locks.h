/* The identity of locks, and the ones that each thread holds. Samples and waits note those, which
 * gives hold times without a clock read at each lock. */
#pragma once

#include "state/local.h"

/* A lock that has no address in the program goes by a number below this. */
enum {
    LOCKS_LOWEST_ADDRESS = 64
};

void locks_push_when_full(uintptr_t entry);
void locks_pop_out_of_order(uintptr_t lock);

static inline void locks_push(const volatile void *lock, enum hold hold)
{
    uint32_t count = local.held.count;
    if (UNLIKELY(count >= MAX_HELD_LOCKS)) {
        locks_push_when_full((uintptr_t)lock | hold);
        return;
    }
    local.held.locks[count] = (uintptr_t)lock | hold;
    SIGNAL_FENCE();
    local.held.count = count + 1;
}

/* Returns false, and changes nothing, unless `lock` is the one taken last, and not shared. */
static inline bool locks_pop_latest(const volatile void *lock)
{
    uint32_t top = local.held.count - 1;
    if (UNLIKELY(top >= MAX_HELD_LOCKS || local.held.locks[top] != (uintptr_t)lock))
        return false;
    local.held.count = top;
    return true;
}

static inline void locks_pop(const volatile void *lock)
{
    if (!locks_pop_latest(lock))
        locks_pop_out_of_order((uintptr_t)lock);
}

/* Whether the calling thread does. */
bool locks_has(uintptr_t lock);

enum object_kind {
    OBJECT_CONDITION,  /* on the heap, it gets no record */
    OBJECT_MAYBE_LOCK, /* a futex or a semaphore */
    OBJECT_LOCK,
};

/* What one thread looked up last. Zeros empty it. */
struct lock_cache {
    struct held_locks held;
    dump_ref held_record, object_record;
    uintptr_t object;
    enum object_kind kind;
};

/* The DUMP_HELD record for the calling thread's locks. */
dump_ref locks_store_held(struct lock_cache *cache);

/* The DUMP_OBJECT record for what is waited on. */
dump_ref locks_store_object(struct lock_cache *cache, uintptr_t address, enum object_kind kind);

void locks_forget_all(void);
