#include "record/peers.h"

#include "record/thread.h"

#include <string.h>

/* Both are written only when they change, so that busy threads share their cache lines. */
uintptr_t peers_watched[1 << PEERS_BITS];
static uint64_t latest[1 << PEERS_BITS];

static bool any_is_watched;

void peers_watch(uintptr_t object)
{
    size_t index = hash_index(object, PEERS_BITS);
    if (LOAD(peers_watched[index]) != object) {
        STORE(any_is_watched, true);
        STORE(latest[index], 0);
        STORE(peers_watched[index], object);
    }
}

void peers_announce(const volatile void *object, struct caller caller, bool as_waker)
{
    struct thread *thread = thread_enter(caller.frame, false);
    uint64_t peer = 0;
    if (thread) {
        bool walked;
        peer = paths_recall(thread, caller, false, &walked)->path;
        peer |= as_waker ? (uint64_t)dump_ref_of(thread->record) << 32 : 0;
        thread_leave();
    }
    uint64_t *entry = &latest[hash_index((uintptr_t)object, PEERS_BITS)];
    if (LOAD(*entry) != peer)
        STORE(*entry, peer);
}

struct peer peers_latest(uintptr_t object)
{
    uint64_t peer = LOAD(latest[hash_index(object, PEERS_BITS)]);
    if (!peers_is_watched((void *)object))
        return (struct peer){0};
    return (struct peer){(dump_ref)peer, (dump_ref)(peer >> 32)};
}

void peers_forget_all(void)
{
    if (any_is_watched)
        memset(peers_watched, 0, sizeof peers_watched);
    any_is_watched = false;
}
