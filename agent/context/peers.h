/* Who ended a wait: the holder that released a lock, or the thread that gave a signal.
 *
 * An object's waiters are counted. Whoever releases one that has any leaves its call path first,
 * since on a shared CPU the waiter may run before the release returns. */
#pragma once

#include "base/basics.h"

#include <shiftprof_dump.h>

enum {
    PEERS_BITS = 11,
    PEERS_COUNT_BITS = 16,
};

struct peer {
    dump_ref path;
    dump_ref thread; /* 0 for a lock's holder, which would change at every turn */
};

/* Each is an object's address with the number of its waiters in the top bits, or 0. */
INTERNAL uint64_t peers_waiters[1 << PEERS_BITS];

static inline bool peers_entry_is_for(uint64_t entry, uintptr_t object)
{
    return (entry ^ object) << PEERS_COUNT_BITS == 0;
}

static inline bool peers_has_waiters(const volatile void *object)
{
    uint64_t *entry = &peers_waiters[hash_index((uintptr_t)object, PEERS_BITS)];
    return peers_entry_is_for(__atomic_load_n(entry, __ATOMIC_RELAXED), (uintptr_t)object);
}

void peers_begin_wait(uintptr_t object, uint64_t now_ns);

/* Returns who ended the wait, as far as is known. */
struct peer peers_end_wait(uintptr_t object, uint64_t start_ns, uint64_t ns);

/* For a signal, or any release that owes nothing to those before it. */
void peers_note_wake(uintptr_t object, struct peer peer);

void peers_note_release(uintptr_t lock, struct peer peer, uint64_t now_ns);

void peers_forget_all(void);
