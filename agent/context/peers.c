#include "context/peers.h"

/* In a convoy, waiters get the lock in turn and pass it straight on. The one to blame is the
 * holder that they all queued behind: the `origin`. */
struct release {
    uint64_t object;
    uint64_t latest, origin; /* each a packed struct peer */
    uint64_t origin_left_ns; /* 0 while the latest is the origin */
};

static const uint64_t one_waiter = 1ULL << (64 - PEERS_COUNT_BITS);

/* An object takes over the entries of another with the same hash, whose peers are then unknown. */
LARGE uint64_t peers_waiters[1 << PEERS_BITS];
static LARGE struct release releases[1 << PEERS_BITS];

static bool any_has_waited;

/* Writes only a change, so that busy threads can share the cache line. */
static void update(uint64_t *field, uint64_t value) /* NOLINT: the atomic store changes it */
{
    if (LOAD(*field) != value)
        STORE(*field, value);
}

static uint64_t pack(struct peer peer)
{
    return (uint64_t)peer.thread << 32 | peer.path;
}

void peers_begin_wait(uintptr_t object)
{
    if (!LOAD(any_has_waited))
        STORE(any_has_waited, true);
    uint64_t *place = &peers_waiters[hash_index(object, PEERS_BITS)], entry = 0;
    while (!CAS(*place, &entry,
                (peers_entry_is_for(entry, object) ? entry : object % one_waiter) + one_waiter))
        continue;
}

struct peer peers_end_wait(uintptr_t object, uint64_t start_ns, uint64_t ns)
{
    size_t index = hash_index(object, PEERS_BITS);
    uint64_t entry = object % one_waiter + one_waiter;
    while (!CAS(peers_waiters[index], &entry, entry >= 2 * one_waiter ? entry - one_waiter : 0))
        if (!peers_entry_is_for(entry, object))
            return (struct peer){0};

    const struct release *release = &releases[index];
    bool was_mostly_for_origin = LOAD(release->origin_left_ns) > start_ns + ns / 2;
    uint64_t peer = was_mostly_for_origin ? LOAD(release->origin) : LOAD(release->latest);
    return LOAD(release->object) == object ? (struct peer){(dump_ref)peer, (dump_ref)(peer >> 32)}
                                           : (struct peer){0};
}

void peers_note_release(uintptr_t object, struct peer peer)
{
    struct release *release = &releases[hash_index(object, PEERS_BITS)];
    update(&release->origin_left_ns, 0);
    update(&release->origin, pack(peer));
    update(&release->latest, pack(peer));
    update(&release->object, object);
}

void peers_note_hand_off(uintptr_t object, struct peer peer, uint64_t acquired_ns)
{
    struct release *release = &releases[hash_index(object, PEERS_BITS)];
    update(&release->latest, pack(peer));
    update(&release->origin_left_ns, LOAD(release->origin_left_ns) ?: acquired_ns);
}

void peers_forget_all(void)
{
    /* Untouched pages stay shared with the parent. */
    for (size_t i = 0; any_has_waited && i < LENGTH(releases); i++) {
        update(&peers_waiters[i], 0);
        update(&releases[i].object, 0);
    }
    any_has_waited = false;
}
