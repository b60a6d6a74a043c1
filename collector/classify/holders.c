#include "classify/holders.h"

#include "base/each.h"
#include "base/map.h"
#include "classify/blame.h"

/* A function that uses many such locks is taken to hold the one that it waits for longest. */
struct user {
    const struct lock *lock;
    double longest_wait;
};

static void note_user(GHashTable *users, const struct stack *stack, const struct site *wait)
{
    const struct stack *blamed = stack_blamed_part(stack) ?: stack_own_part(stack);
    if (!blamed)
        return;
    struct user *user = MAP_AT(struct user, users, blamed->frame->function);
    if (wait->seconds > user->longest_wait)
        *user = (struct user){wait->lock, wait->seconds};
}

static bool holds(const struct site *site, const struct lock *lock)
{
    for (const struct held_lock *held = site->held; held; held = held->outer)
        if (held->lock == lock)
            return true;
    return false;
}

void holders_guess(struct run *run)
{
    g_autoptr(GHashTable) users = map_create();
    FOR_EACH (struct site, site, run->sites) {
        if (site->lock && site->lock->hides_holders) {
            note_user(users, site->stack, site);
            note_user(users, site->peer_stack, site);
        }
    }
    if (!g_hash_table_size(users))
        return;
    FOR_EACH (struct site, site, run->sites) {
        const struct stack *at = site->stack;
        while (at && !g_hash_table_contains(users, at->frame->function))
            at = at->caller;
        const struct user *user = at ? g_hash_table_lookup(users, at->frame->function) : NULL;
        if (user && user->lock && user->lock != site->lock && !holds(site, user->lock))
            site->held =
                run_add_held_lock(run, &(struct held_lock){.outer = site->held,
                                                           .lock = user->lock,
                                                           .guessed_in = at->frame->function});
    }
}
