/* Where a thread's time is added up. As the dump fills, new sites first lose their
 * locks, labels and outer frames, and at last go to the thread's overflow. */
#pragma once

#include "libc/calls.h"
#include "record/thread.h"

/* With the thread's present locks, labels and op. */
struct dump_site_key sites_key(struct thread *thread, enum state state, dump_ref path);

/* Whether it has none of those. */
static inline bool sites_key_is_plain(const struct thread *thread)
{
    return !(local.held.count | thread->ops.labels | thread->ops.depth);
}

/* Each returns NULL if the dump has no room. */
struct dump_samples *sites_find_samples(const struct dump_site_key *key);
struct dump_calls *sites_find_calls(const struct dump_calls_key *key);

/* Walks the stack for it. */
struct dump_calls *sites_find_allocator_calls(struct thread *thread, enum call call);

/* Notes when time at a site, which may be NULL, was spent, and in which ops. */
void sites_note(struct thread *thread, const void *site, enum state state, uint64_t start_ns,
                uint64_t ns);
