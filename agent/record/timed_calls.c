#include "record/timed_calls.h"

#include "base/clock.h"
#include "context/call_names.h"
#include "context/locks.h"
#include "context/peers.h"
#include "state/process.h"

#include <string.h>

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
    return state == STATE_FSYNC  ? WALK_ALWAYS
           : state == STATE_LOCK ? WALK_OFTEN
                                 : WALK_BY_TIME_SPENT;
}

static enum object_kind object_kind_of(struct call_request request)
{
    if (request.state == STATE_LOCK)
        return OBJECT_LOCK;
    bool is_semaphore = request.call >= CALL_sem_wait && request.call <= CALL_sem_clockwait;
    return is_semaphore || request.call == CALL_futex ? OBJECT_MAYBE_LOCK : OBJECT_CONDITION;
}

uint64_t timed_calls_begin(struct timed_calls *calls, struct thread *thread,
                           struct call_request request, struct caller caller,
                           const volatile void *object)
{
    enum state state = request.state;
    union descriptor descriptor = {.word = 0};
    if (request.fd >= 0)
        descriptor = descriptors_describe(request.fd, state == STATE_FSYNC);
    if (descriptor.is_synchronous && request.writes && process_wraps(STATE_FSYNC))
        state = STATE_FSYNC;
    if (!process_wraps(state)) {
        local_leave_agent();
        return 0;
    }

    calls->object = (uintptr_t)object;
    if (object)
        peers_begin_wait(calls->object, fast_clock_now(&thread->clock));
    ring_make_room(&thread->ring);
    struct cached_path *cached =
        paths_look_up(&thread->paths, caller, walk_policy_for(state), &calls->was_walked);
    struct dump_calls_key key = {
        .site = sites_key(thread, state, cached->path),
        .call = call_names_store(request.call),
        .file = descriptor.name,
        .object =
            object ? locks_store_object(&thread->locks, calls->object, object_kind_of(request)) : 0,
    };
    key.site.on_channel = descriptor.is_channel;
    bool may_repeat = find_site(&cached->site, &key) && !object && sites_key_is_plain(thread) &&
                      (request.fd < 0 || descriptor.is_examined);
    cached->request = may_repeat ? request.word : 0;
    cached->descriptor = timed_calls_fingerprint(descriptor, request.fd);

    uint64_t start_ns = fast_clock_now(&thread->clock);
    calls->is_plain = false;
    timed_calls_open(calls, thread, cached, state, caller.frame, start_ns);
    local_leave_agent();
    return start_ns;
}

/* Some of a site's key is known only at the end of the call. */
static struct dump_calls *complete_site(struct timed_calls *calls, struct dump_calls *site,
                                        struct peer peer, const char *path, dump_ref own_path)
{
    struct cached_path *cached = calls->cached;
    struct dump_calls_key key = site->key;
    key.peer_stack = peer.path;
    key.peer_thread = peer.thread;
    key.site.stack = own_path ?: key.site.stack;
    if (path) {
        const struct dump_calls *latest = dump_at(cached->final_site);
        key.file = descriptors_store_name(path, cached->final_site ? latest->key.file : 0);
    }
    return find_site(&cached->final_site, &key);
}

/* Returns the call's site, or NULL. An abandoned call's stack is gone, so it may not be walked. */
static struct dump_calls *end(struct timed_calls *calls, struct thread *thread, bool was_woken,
                              const char *path, bool may_walk)
{
    uint64_t start_ns = calls->start_ns,
             ns = max(fast_clock_now(&thread->clock), start_ns) - start_ns;
    enum state state = thread->record->waiting_state;
    struct peer peer =
        calls->object ? peers_end_wait(calls->object, start_ns, ns) : (struct peer){0};
    peer = was_woken ? peer : (struct peer){0};
    dump_ref own_path =
        may_walk && !calls->was_walked ? paths_walk_if_long(&thread->paths, calls->cached, ns) : 0;
    struct dump_calls *site = calls->cached->site ? dump_at(calls->cached->site) : NULL;
    if (site && (peer.path || path || own_path))
        site = complete_site(calls, site, peer, path, own_path);
    if (site) {
        site->walked += calls->was_walked || own_path;
        site->cpu_ns += calls->cpu_ns;
    }
    if (ns >= PATHS_LONG_CALL_NS)
        thread->record
            ->wake_ups[(start_ns + ns) % clock_tick_ns() * DUMP_TICK_PHASES / clock_tick_ns()]++;
    timed_calls_close(calls, thread, site, ns);
    sites_note(thread, site, state, start_ns, ns);
    calls->was_walked = false;
    calls->cpu_ns = calls->object = 0;
    return site;
}

dump_ref timed_calls_end(struct timed_calls *calls, struct thread *thread, bool was_woken,
                         const char *path)
{
    local_enter_agent(local.call_frame);
    bool may_hold_lock = calls->object;
    const struct dump_calls *site = end(calls, thread, was_woken, path, true);
    /* Others may be waiting for that lock, so such calls make room only as they begin. */
    if (!may_hold_lock)
        ring_make_room(&thread->ring);
    local_leave_agent();
    return site ? site->key.file : 0;
}

void timed_calls_abandon(struct timed_calls *calls, struct thread *thread)
{
    if (calls->start_ns)
        end(calls, thread, false, NULL, false);
    local.call_frame = 0;
}

void timed_calls_note_release(struct thread *thread, uintptr_t object, struct caller caller,
                              bool is_lock)
{
    bool walked;
    dump_ref path = paths_look_up(&thread->paths, caller, WALK_BY_CLOCK, &walked)->path;
    if (is_lock)
        peers_note_release(object, (struct peer){path, 0}, fast_clock_now(&thread->clock));
    else
        peers_note_wake(object, (struct peer){path, dump_ref_of(thread->record)});
}

void timed_calls_note_shared_wake(struct thread *thread, uintptr_t object, struct caller caller)
{
    bool walked;
    struct dump_wakes_key key = {
        .thread = dump_ref_of(thread->record),
        .stack = paths_look_up(&thread->paths, caller, WALK_BY_CLOCK, &walked)->path,
        .object = locks_store_object(&thread->locks, object, OBJECT_MAYBE_LOCK),
    };
    struct dump_wakes *wakes =
        totals_find(DUMP_WAKES, &key, sizeof key, sizeof *wakes, PRIORITY_CALL_DETAIL);
    if (wakes)
        wakes->count++;
}
