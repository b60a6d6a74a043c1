/* Who ended a wait: the holder that released a lock, or the thread that gave a signal.
 *
 * A waiter marks the object as watched. Whoever releases a watched object leaves its call path
 * first, since on a shared CPU the waiter may run before the release returns. */
#pragma once

#include "base/basics.h"

#include <shiftprof_dump.h>

enum {
    PEERS_BITS = 11
};

struct peer {
    dump_ref path;
    dump_ref thread; /* 0 for a lock's holder, which would change at every turn */
};

INTERNAL uintptr_t peers_watched[1 << PEERS_BITS];

static inline bool peers_is_watched(const volatile void *object)
{
    uintptr_t address = (uintptr_t)object;
    return __atomic_load_n(&peers_watched[hash_index(address, PEERS_BITS)], __ATOMIC_RELAXED) ==
           address;
}

void peers_watch(uintptr_t object);

void peers_note_release(uintptr_t object, struct peer peer);

/* For a holder that waited long for the lock, got it at `acquired_ns`, and passes it straight on.
 * The blame for such a convoy stays with the holder that it queued behind. */
void peers_note_hand_off(uintptr_t object, struct peer peer, uint64_t acquired_ns);

/* For a wait on `object` that has just ended. */
struct peer peers_find(uintptr_t object, uint64_t start_ns, uint64_t ns);

void peers_forget_all(void);
