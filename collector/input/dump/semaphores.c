#include "input/dump/semaphores.h"

#include "base/each.h"
#include "base/map.h"
#include "model/ledger.h"

/* It takes two threads that each wait for it and hold it. A thread that holds one for its whole
 * life, so that another can wait for its end, is joined and not contended. */
struct turns {
    GHashTable *waiters;
    const struct thread *first_holder;
    bool are_taken;
};

static void turns_destroy(void *data)
{
    g_hash_table_unref(((struct turns *)data)->waiters);
    g_free(data);
}

static void note_holder(struct turns *turns, const struct thread *thread)
{
    if (!turns || !g_hash_table_contains(turns->waiters, thread))
        return;
    turns->first_holder = turns->first_holder ?: thread;
    turns->are_taken |= thread != turns->first_holder;
}

static bool is_lock(GHashTable *all_turns, const struct lock *lock)
{
    const struct turns *turns = g_hash_table_lookup(all_turns, lock);
    return !lock->capacity || (turns && turns->are_taken);
}

static const struct held_lock *only_locks(GHashTable *all_turns, const struct held_lock *held)
{
    while (held && !is_lock(all_turns, held->lock))
        held = held->outer;
    return held;
}

void semaphores_find_locks(struct run *run)
{
    g_autoptr(GHashTable) all_turns = g_hash_table_new_full(NULL, NULL, NULL, turns_destroy);
    FOR_EACH (struct site, site, run->sites) {
        if (!site->semaphore)
            continue;
        struct turns *turns = MAP_AT(struct turns, all_turns, site->semaphore);
        turns->waiters = turns->waiters ?: g_hash_table_new(NULL, NULL);
        g_hash_table_add(turns->waiters, (void *)site->thread);
    }
    FOR_EACH (struct site, site, run->sites)
        for (const struct held_lock *held = site->held; held; held = held->outer)
            note_holder(g_hash_table_lookup(all_turns, held->lock), site->thread);

    FOR_EACH (struct held_lock, held, run->held_locks)
        held->outer = only_locks(all_turns, held->outer);
    FOR_EACH (struct site, site, run->sites) {
        site->held = only_locks(all_turns, site->held);
        if (site->semaphore && site->state == STATE_WAIT && is_lock(all_turns, site->semaphore))
            ledger_make_lock_wait(site, site->semaphore);
        site->semaphore = NULL;
    }
}
