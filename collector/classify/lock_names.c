#include "classify/lock_names.h"

#include "base/each.h"
#include "base/map.h"
#include "base/name.h"
#include "classify/blame.h"

#include <string.h>

struct usage {
    GHashTable *waits; /* function to its count of waits */
    double wait_count;
    const struct stack *common; /* to all that ran under the lock */
    bool is_held;
};

static void usage_destroy(void *data)
{
    struct usage *usage = data;
    g_hash_table_unref(usage->waits);
    g_free(usage);
}

static struct usage *usage_of(GHashTable *usages, const struct lock *lock)
{
    struct usage *usage = MAP_AT(struct usage, usages, lock);
    usage->waits = usage->waits ?: map_create();
    return usage;
}

static const struct stack *common_callers(const struct stack *a, const struct stack *b)
{
    while (a && b && a->depth != b->depth) {
        if (a->depth > b->depth)
            a = a->caller;
        else
            b = b->caller;
    }
    const struct stack *common = b ? a : NULL;
    for (; a && b && a != b; a = a->caller, b = b->caller)
        if (a->frame->function != b->frame->function)
            common = a->caller;
    return common;
}

static void note_site(GHashTable *usages, const struct site *site)
{
    if (site->lock && !site->lock->name) {
        struct usage *usage = usage_of(usages, site->lock);
        const char *user = stack_blamed_function(site->stack);
        *MAP_AT(double, usage->waits, user) += site_waits(site);
        usage->wait_count += site_waits(site);
    }
    for (const struct held_lock *held = site->held; held; held = held->outer) {
        if (held->lock->name)
            continue;
        struct usage *usage = usage_of(usages, held->lock);
        usage->common = usage->is_held ? common_callers(usage->common, site->stack) : site->stack;
        usage->is_held = true;
    }
}

/* The first by name of those that wait often: the most frequent could differ from run to run. */
static const char *main_user(const struct usage *usage)
{
    const double often = MIN(0.1, 1.0 / MAX(g_hash_table_size(usage->waits), 1) / 2);
    const char *first = NULL;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, usage->waits);
    for (void *function, *count; g_hash_table_iter_next(&iterator, &function, &count);)
        if (*(double *)count >= often * usage->wait_count &&
            (!first || strcmp(function, first) < 0))
            first = function;
    return first ?: stack_blamed_function(usage->common);
}

void lock_names_assign(struct run *run)
{
    g_autoptr(GHashTable) usages = g_hash_table_new_full(NULL, NULL, NULL, usage_destroy);
    FOR_EACH (struct site, site, run->sites)
        note_site(usages, site);
    FOR_EACH (struct lock, lock, run->locks) {
        if (lock->name)
            continue;
        const char *user = main_user(usage_of(usages, lock));
        lock->name = lock->stands_for_many ? name_intern("[other locks]")
                     : user                ? name_within("lock", user)
                                           : name_intern("[unnamed lock]");
    }
}
