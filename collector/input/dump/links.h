/* What joins the processes of a run: locks and semaphores in shared memory, and pipes. No agent
 * sees the other side, so waits are matched with their wakers once every dump has been read. */
#pragma once

#include "model/run.h"

struct links {
    GHashTable *locks;  /* by shared id */
    GHashTable *wakers; /* by channel */
    GHashTable *waits;  /* site to its channel */
};

enum channel_kind {
    CHANNEL_SEMAPHORE,
    CHANNEL_PIPE_DATA, /* a reader waits for it, and a writer gives it */
    CHANNEL_PIPE_ROOM,
    CHANNEL_KINDS,
};

/* `id` is a shared id or an inode. */
static inline uint64_t links_channel(enum channel_kind kind, uint64_t id)
{
    return id * CHANNEL_KINDS + kind;
}

struct waker {
    const struct thread *thread;
    const struct stack *stack; /* or NULL */
    double weight;             /* the heaviest of a channel's is taken for all of its waits */
};

void links_init(struct links *links);
void links_deinit(struct links *links);

void links_add_waker(struct links *links, uint64_t channel, struct waker waker);
void links_add_wait(struct links *links, uint64_t channel, struct site *site);

/* For a call on the pipe with that inode, which is a wait and shows who is at that end. */
void links_add_pipe_call(struct links *links, uint64_t inode, struct site *site);

/* Gives each wait that has no peer its channel's waker. */
void links_match(const struct links *links);
