#include "input/dump/links.h"

#include "base/map.h"

#include <string.h>

/* The two heaviest that are different threads, since a thread does not wake itself. */
struct wakers {
    struct waker first, second;
};

void links_init(struct links *links)
{
    *links =
        (struct links){g_hash_table_new(NULL, NULL), map_create(), g_hash_table_new(NULL, NULL)};
}

void links_deinit(struct links *links)
{
    g_hash_table_unref(links->locks);
    g_hash_table_unref(links->wakers);
    g_hash_table_unref(links->waits);
}

static bool outweighs(struct waker a, struct waker b)
{
    return !b.thread || a.weight > b.weight;
}

void links_add_waker(struct links *links, uint64_t channel, struct waker waker)
{
    struct wakers *wakers = MAP_AT(struct wakers, links->wakers, GSIZE_TO_POINTER(channel));
    if (outweighs(waker, wakers->first)) {
        wakers->second = waker.thread == wakers->first.thread ? wakers->second : wakers->first;
        wakers->first = waker;
    } else if (waker.thread != wakers->first.thread && outweighs(waker, wakers->second)) {
        wakers->second = waker;
    }
}

void links_add_wait(struct links *links, uint64_t channel, struct site *site)
{
    g_hash_table_insert(links->waits, site, GSIZE_TO_POINTER(channel));
}

void links_add_pipe_call(struct links *links, uint64_t inode, struct site *site)
{
    bool reads = strstr(site->call, "read");
    if (!reads && !strstr(site->call, "write") && !strstr(site->call, "splice") &&
        !strstr(site->call, "sendfile"))
        return;
    links_add_wait(links, links_channel(reads ? CHANNEL_PIPE_DATA : CHANNEL_PIPE_ROOM, inode),
                   site);
    links_add_waker(links, links_channel(reads ? CHANNEL_PIPE_ROOM : CHANNEL_PIPE_DATA, inode),
                    (struct waker){site->thread, site->stack->caller,
                                   site->thread->on_cpu + 1e-6 * site->seconds});
}

void links_match(const struct links *links)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, links->waits);
    for (void *key, *channel; g_hash_table_iter_next(&iterator, &key, &channel);) {
        struct site *site = key;
        const struct wakers *wakers = g_hash_table_lookup(links->wakers, channel);
        if (!wakers || site->peer_thread || site->peer_stack)
            continue;
        struct waker waker = wakers->first.thread == site->thread ? wakers->second : wakers->first;
        site->peer_thread = waker.thread;
        site->peer_stack = waker.stack;
    }
}
