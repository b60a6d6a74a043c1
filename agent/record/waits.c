#include "record/waits.h"

#include "base/os.h"
#include "record/descriptors.h"
#include "record/locks.h"
#include "record/peers.h"
#include "record/sites.h"
#include "record/thread.h"

#include <string.h>

/* After a wait for a lock this long, a clock read at its release costs next to nothing. */
static const uint64_t long_wait_ns = 200 * MICROSECOND;

static bool same_key(const struct dump_calls *site, const struct dump_calls_key *key)
{
    return site && memcmp(&site->key, key, sizeof *key) == 0;
}

static enum path_care care_for(enum state state)
{
    return state == STATE_FSYNC ? CARE_EVERY_CALL : state == STATE_LOCK ? CARE_CLOSE : CARE_USUAL;
}

uint64_t waits_begin_wrapped(const struct wait_request *request)
{
    struct thread *thread = thread_enter(request->caller.frame, true);
    if (!thread)
        return 0;
    enum state state = request->state;
    struct descriptor descriptor = {0};
    if (request->fd >= 0)
        descriptor = descriptors_describe(request->fd, state == STATE_FSYNC);
    if (request->writes && descriptor.is_synchronous && process_wraps(STATE_FSYNC))
        state = STATE_FSYNC;
    if (!process_wraps(state)) {
        thread_leave();
        return 0;
    }

    struct wait_state *wait = &thread->wait;
    wait->object = (uintptr_t)request->object;
    if (wait->object)
        peers_watch(wait->object);
    ring_make_room(&thread->ring);
    wait->memo = paths_recall(thread, request->caller, care_for(state), &wait->was_walked);
    struct dump_calls_key *key = &wait->key;
    *key = (struct dump_calls_key){
        .site = sites_key(thread, state, wait->memo->path),
        .call = calls_name_in_dump(request->call),
        .file = descriptor.name,
        .object = wait->object ? locks_store_object(wait->object, state == STATE_LOCK) : 0,
    };
    key->site.on_channel = descriptor.is_channel;
    if (!same_key(wait->memo->site, key))
        wait->memo->site = sites_find_calls(key);
    wait->site = wait->memo->site;

    wait->cpu_ns = 0;
    wait->serial = ++wait->last_serial;
    thread->record->waiting_site = dump_ref_of(wait->site);
    thread->record->waiting_state = state;
    wait->start_ns = os_now();
    STORE(thread->record->waiting_since_ns, wait->start_ns);
    local.inside = request->caller.frame;
    thread_leave();
    return wait->serial;
}

static void add_up(struct thread *thread, uint64_t end_ns)
{
    struct wait_state *wait = &thread->wait;
    struct dump_calls *site = wait->site;
    uint64_t ns = end_ns - wait->start_ns;
    thread->record->seen_ns = end_ns;
    if (site) {
        site->ns += ns;
        site->count++;
        site->walked += wait->was_walked;
        site->cpu_ns += wait->cpu_ns;
    }
    STORE(thread->record->waiting_since_ns, 0);
    sites_note(thread, site, wait->key.site.state, wait->start_ns, ns);
    wait->total_ns += ns;
    wait->serial = 0;
}

/* Some of a site's key is known only at the end. Returns whether that changed it. */
static bool complete_key(struct thread *thread, uint64_t ns, bool was_woken, const char *path)
{
    struct wait_state *wait = &thread->wait;
    struct dump_calls_key *key = &wait->key;
    dump_ref first_path = key->site.stack;
    if (wait->object && was_woken) {
        struct peer peer = peers_that_ended(wait->object, wait->start_ns, ns);
        key->peer_stack = peer.path;
        key->peer_thread = peer.thread;
    }
    if (key->site.state == STATE_LOCK && was_woken && ns >= long_wait_ns) {
        wait->long_awaited_lock = wait->object;
        wait->acquired_ns = wait->start_ns + ns;
        wait->awaited_ns = ns;
    }
    if (path)
        key->file = descriptors_store_name(path, false);
    dump_ref own_path = wait->was_walked ? 0 : paths_walk_if_long(thread, wait->memo, ns);
    if (own_path) {
        key->site.stack = own_path;
        wait->was_walked = true;
    }
    return key->peer_stack || path || key->site.stack != first_path;
}

void waits_end_timed(uint64_t serial, bool was_woken, const char *path)
{
    struct thread *thread = local.thread;
    if (!thread || thread->wait.serial != serial || !process.marks->dump_is_ours)
        return;
    uint64_t end_ns = os_now();
    local.busy = local.inside;
    SIGNAL_FENCE();
    struct wait_state *wait = &thread->wait;
    if (complete_key(thread, end_ns - wait->start_ns, was_woken, path)) {
        if (!same_key(wait->memo->final_site, &wait->key))
            wait->memo->final_site = sites_find_calls(&wait->key);
        wait->site = wait->memo->final_site;
    }
    add_up(thread, end_ns);
    local.inside = 0;
    thread_leave();
}

void waits_abandon(struct thread *thread)
{
    if (thread->wait.serial)
        add_up(thread, os_now());
    local.inside = 0;
}
