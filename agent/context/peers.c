#include "context/peers.h"

#include <string.h>

/* In a convoy, waiters get the lock in turn and pass it straight on. The one to blame is the
 * holder that they all queued behind: the `origin`. */
struct release {
    uint64_t latest, origin; /* each a packed struct peer */
    uint64_t origin_left_ns; /* 0 while the latest is the origin */
};

/* Both are written only when they change, so that busy threads share their cache lines. */
uintptr_t peers_watched[1 << PEERS_BITS];
static struct release releases[1 << PEERS_BITS];

static bool any_is_watched;

static void update(uint64_t *field, uint64_t value) /* NOLINT: the atomic store changes it */
{
    if (LOAD(*field) != value)
        STORE(*field, value);
}

static void set_origin(struct release *release, uint64_t peer)
{
    update(&release->origin_left_ns, 0);
    update(&release->origin, peer);
    update(&release->latest, peer);
}

void peers_watch(uintptr_t object)
{
    size_t index = hash_index(object, PEERS_BITS);
    if (LOAD(peers_watched[index]) != object) {
        STORE(any_is_watched, true);
        set_origin(&releases[index], 0);
        STORE(peers_watched[index], object);
    }
}

static uint64_t pack(struct peer peer)
{
    return (uint64_t)peer.thread << 32 | peer.path;
}

void peers_note_release(uintptr_t object, struct peer peer)
{
    set_origin(&releases[hash_index(object, PEERS_BITS)], pack(peer));
}

void peers_note_hand_off(uintptr_t object, struct peer peer, uint64_t acquired_ns)
{
    struct release *release = &releases[hash_index(object, PEERS_BITS)];
    update(&release->latest, pack(peer));
    update(&release->origin_left_ns, LOAD(release->origin_left_ns) ?: acquired_ns);
}

struct peer peers_find(uintptr_t object, uint64_t start_ns, uint64_t ns)
{
    const struct release *release = &releases[hash_index(object, PEERS_BITS)];
    bool was_mostly_for_origin = LOAD(release->origin_left_ns) > start_ns + ns / 2;
    uint64_t peer = was_mostly_for_origin ? LOAD(release->origin) : LOAD(release->latest);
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
