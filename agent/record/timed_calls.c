#include "record/timed_calls.h"

#include "base/clock.h"
#include "context/call_names.h"
#include "context/descriptors.h"
#include "context/locks.h"
#include "context/peers.h"
#include "record/sites.h"
#include "state/process.h"

#include <string.h>

/* After a wait for a lock this long, a clock read at its release costs next to nothing. */
static const uint64_t long_wait_ns = 200 * MICROSECOND;

/* A lock is passed straight on if it is held for less than this fraction of the wait for it. */
enum {
    WAITS_PER_BRIEF_HOLD = 8
};

/* `*latest` is the site that was last found for this purpose. */
static struct dump_calls *find_site(dump_ref *latest, const struct dump_calls_key *key)
{
    struct dump_calls *site = dump_at(*latest);
    if (!*latest || memcmp(&site->key, key, sizeof *key) != 0)
        *latest = dump_ref_of(site = sites_find_calls(key));
    return site;
}

static enum walk_policy walk_policy_for(enum state state)
{
    return state == STATE_FSYNC ? WALK_ALWAYS : state == STATE_LOCK ? WALK_OFTEN : WALK_SPARINGLY;
}

uint64_t timed_calls_begin(struct timed_calls *calls, struct thread *thread,
                           struct call_request request, struct caller caller,
                           const volatile void *object)
{
    enum state state = request.state;
    struct descriptor descriptor = {0};
    if (request.fd >= 0)
        descriptor = descriptors_describe(request.fd, state == STATE_FSYNC);
    if (request.writes && descriptor.is_synchronous && process_wraps(STATE_FSYNC))
        state = STATE_FSYNC;
    if (!process_wraps(state)) {
        local_leave_agent();
        return 0;
    }

    calls->object = (uintptr_t)object;
    if (object)
        peers_watch(calls->object);
    ring_make_room(&thread->ring);
    calls->cached =
        paths_look_up(&thread->paths, caller, walk_policy_for(state), &calls->was_walked);
    calls->key = (struct dump_calls_key){
        .site = sites_key(thread, state, calls->cached->path),
        .call = call_names_store(request.call),
        .file = descriptor.name,
        .object = object ? locks_store_object(calls->object, state == STATE_LOCK) : 0,
    };
    calls->key.site.on_channel = descriptor.is_channel;
    calls->site = find_site(&calls->cached->site, &calls->key);

    calls->cpu_ns = 0;
    calls->serial = ++calls->last_serial;
    thread->record->waiting_site = dump_ref_of(calls->site);
    thread->record->waiting_state = state;
    calls->start_ns = clock_now();
    STORE(thread->record->waiting_since_ns, calls->start_ns);
    local.call_frame = caller.frame;
    local_leave_agent();
    return calls->serial;
}

static void add_up(struct timed_calls *calls, struct thread *thread, uint64_t end_ns)
{
    struct dump_calls *site = calls->site;
    uint64_t ns = end_ns - calls->start_ns;
    thread->record->seen_ns = end_ns;
    if (site) {
        site->ns += ns;
        site->count++;
        site->walked += calls->was_walked;
        site->cpu_ns += calls->cpu_ns;
    }
    STORE(thread->record->waiting_since_ns, 0);
    sites_note(thread, site, calls->key.site.state, calls->start_ns, ns);
    thread->timed_ns += ns;
    calls->serial = 0;
}

/* Some of a site's key is known only at the end. Returns whether that changed it. */
static bool complete_key(struct timed_calls *calls, struct thread *thread, uint64_t ns,
                         bool was_woken, const char *path)
{
    struct dump_calls_key *key = &calls->key;
    dump_ref first_path = key->site.stack;
    if (calls->object && was_woken) {
        struct peer peer = peers_find(calls->object, calls->start_ns, ns);
        key->peer_stack = peer.path;
        key->peer_thread = peer.thread;
    }
    if (key->site.state == STATE_LOCK && was_woken && ns >= long_wait_ns) {
        calls->long_awaited_lock = calls->object;
        calls->acquired_ns = calls->start_ns + ns;
        calls->awaited_ns = ns;
    }
    if (path)
        key->file = descriptors_store_name(path, false);
    dump_ref own_path =
        calls->was_walked ? 0 : paths_walk_if_long(&thread->paths, calls->cached, ns);
    if (own_path) {
        key->site.stack = own_path;
        calls->was_walked = true;
    }
    return key->peer_stack || path || key->site.stack != first_path;
}

void timed_calls_end(struct timed_calls *calls, struct thread *thread, bool was_woken,
                     const char *path)
{
    uint64_t end_ns = clock_now();
    local_enter_agent(local.call_frame);
    if (complete_key(calls, thread, end_ns - calls->start_ns, was_woken, path))
        calls->site = find_site(&calls->cached->final_site, &calls->key);
    add_up(calls, thread, end_ns);
    local.call_frame = 0;
    local_leave_agent();
}

void timed_calls_abandon(struct timed_calls *calls, struct thread *thread)
{
    if (calls->serial)
        add_up(calls, thread, clock_now());
    local.call_frame = 0;
}

static bool is_handing_off(struct timed_calls *calls, uintptr_t lock)
{
    if (calls->long_awaited_lock != lock)
        return false;
    calls->long_awaited_lock = 0;
    return (clock_now() - calls->acquired_ns) * WAITS_PER_BRIEF_HOLD < calls->awaited_ns;
}

void timed_calls_note_release(struct timed_calls *calls, struct thread *thread, uintptr_t object,
                              struct caller caller, bool is_lock)
{
    bool walked, hands_off = is_handing_off(calls, object);
    struct peer peer = {paths_look_up(&thread->paths, caller, WALK_SPARINGLY, &walked)->path,
                        is_lock ? 0 : dump_ref_of(thread->record)};
    if (hands_off)
        peers_note_hand_off(object, peer, calls->acquired_ns);
    else
        peers_note_release(object, peer);
}
