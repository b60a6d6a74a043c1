/* Who ended a wait: the holder that released a lock, or the thread that gave a signal.
 *
 * A waiter marks the object as watched. Whoever releases a watched object leaves its call path
 * first, since on a shared CPU the waiter may run before the release returns. */
#pragma once

#include "record/local.h"

#include <shiftprof_dump.h>

enum {
    PEERS_BITS = 11
};

struct peer {
    dump_ref path, thread;
};

INTERNAL uintptr_t peers_watched[1 << PEERS_BITS];

static inline bool peers_is_watched(const volatile void *object)
{
    uintptr_t address = (uintptr_t)object;
    return __atomic_load_n(&peers_watched[hash_index(address, PEERS_BITS)], __ATOMIC_RELAXED) ==
           address;
}

void peers_watch(uintptr_t object);

/* `as_waker`: names the thread too. A lock's would change at every turn. */
void peers_announce(const volatile void *object, struct caller caller, bool as_waker);

/* For a wait on `object` that has just ended. */
struct peer peers_that_ended(uintptr_t object, uint64_t start_ns, uint64_t ns);
void peers_forget_all(void);
