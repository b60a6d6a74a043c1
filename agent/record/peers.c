#include "record/peers.h"

#include "base/os.h"
#include "record/thread.h"

#include <string.h>

/* In a convoy, waiters get the lock in turn and pass it straight on. The one to blame is the
 * holder that they all queued behind: the `origin`. */
struct release {
    uint64_t latest, origin; /* each a path, and a thread above it */
    uint64_t origin_left_ns; /* 0 while the latest is the origin */
};

enum {
    WAITS_PER_BRIEF_HOLD = 8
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

static bool is_passing_on(struct wait_state *wait, uintptr_t lock)
{
    if (wait->long_awaited_lock != lock)
        return false;
    wait->long_awaited_lock = 0;
    return (os_now() - wait->acquired_ns) * WAITS_PER_BRIEF_HOLD < wait->awaited_ns;
}

void peers_announce(const volatile void *object, struct caller caller, bool as_waker)
{
    struct release *release = &releases[hash_index((uintptr_t)object, PEERS_BITS)];
    struct thread *thread = thread_enter(caller.frame, false);
    if (!thread) {
        set_origin(release, 0);
        return;
    }
    bool walked, passes_on = is_passing_on(&thread->wait, (uintptr_t)object);
    uint64_t peer = paths_recall(thread, caller, CARE_USUAL, &walked)->path;
    peer |= as_waker ? (uint64_t)dump_ref_of(thread->record) << 32 : 0;
    if (passes_on) {
        update(&release->latest, peer);
        update(&release->origin_left_ns, LOAD(release->origin_left_ns) ?: thread->wait.acquired_ns);
    } else {
        set_origin(release, peer);
    }
    thread_leave();
}

struct peer peers_that_ended(uintptr_t object, uint64_t start_ns, uint64_t ns)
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
