#include "context/peers.h"

/* Between a long hold and a waiter's waking, others may have the lock briefly: earlier waiters in a
 * convoy, or a thread that barges in. The one to blame is the holder that kept them all waiting:
 * the `origin`. It stays so for as long again as it did that. */
struct release {
    uint64_t object;
    uint64_t latest, origin; /* each a packed struct peer */
    uint64_t origin_left_ns, origin_until_ns;
    uint64_t turn_began_ns; /* the latest release, or the first waiter's arrival */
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

void peers_begin_wait(uintptr_t object, uint64_t now_ns)
{
    if (!LOAD(any_has_waited))
        STORE(any_has_waited, true);
    size_t index = hash_index(object, PEERS_BITS);
    if (!peers_has_waiters((void *)object)) {
        STORE(releases[index].turn_began_ns, now_ns);
        STORE(releases[index].origin_until_ns, 0);
    }
    uint64_t *place = &peers_waiters[index], entry = 0;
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

void peers_note_wake(uintptr_t object, struct peer peer)
{
    struct release *release = &releases[hash_index(object, PEERS_BITS)];
    update(&release->origin_left_ns, 0);
    update(&release->latest, pack(peer));
    update(&release->object, object);
}

void peers_note_release(uintptr_t lock, struct peer peer, uint64_t now_ns)
{
    struct release *release = &releases[hash_index(lock, PEERS_BITS)];
    uint64_t until_ns = now_ns + (now_ns - min(LOAD(release->turn_began_ns), now_ns));
    if (until_ns >= LOAD(release->origin_until_ns) || LOAD(release->object) != lock) {
        STORE(release->origin, pack(peer));
        STORE(release->origin_left_ns, now_ns);
        STORE(release->origin_until_ns, until_ns);
    }
    STORE(release->turn_began_ns, now_ns);
    STORE(release->latest, pack(peer));
    STORE(release->object, lock);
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
