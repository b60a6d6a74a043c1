#include "select/selection.h"

#include "base/each.h"

#include <math.h>

/* Frees the items of `array` that are in `dropped`. The others keep their order. */
static void drop_items(GPtrArray *array, GHashTable *dropped)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < array->len; i++) {
        void *item = array->pdata[i];
        if (g_hash_table_contains(dropped, item))
            continue;
        array->pdata[i] = array->pdata[kept];
        array->pdata[kept++] = item;
    }
    g_ptr_array_set_size(array, (int)kept);
}

static void drop_events(GArray *events, GHashTable *dropped_sites)
{
    for (unsigned i = events->len; i-- > 0;)
        if (g_hash_table_contains(dropped_sites, g_array_index(events, struct event, i).site))
            g_array_remove_index_fast(events, i);
}

static void drop_details(GArray *details, GHashTable *dropped_sites)
{
    for (unsigned i = details->len; i-- > 0;)
        if (g_hash_table_contains(dropped_sites, g_array_index(details, struct op_detail, i).site))
            g_array_remove_index_fast(details, i);
}

static void clear_ledgers(struct run *run, site_test *keep, void *data, enum selection_scope scope)
{
    FOR_EACH (struct thread, thread, run->threads)
        FOR_EACH_STATE (state)
            if (scope == SELECTION_ANY ||
                !keep(&(struct site){.state = state, .thread = thread}, data))
                thread->ledger[state] = 0;
}

/* Recounts what follows from the sites: CPU time, and for SELECTION_ANY the ledger too. */
static void recount_threads(struct run *run, enum selection_scope scope)
{
    FOR_EACH (struct thread, thread, run->threads)
        thread->on_cpu = thread->ledger[STATE_CPU];
    FOR_EACH (struct site, site, run->sites) {
        struct thread *thread = (struct thread *)site->thread;
        if (thread && scope == SELECTION_ANY)
            thread->ledger[site->state] += site->seconds;
        if (thread && site->state == STATE_CPU)
            thread->on_cpu += scope == SELECTION_ANY ? site->seconds : 0;
        else if (thread && !isnan(site->on_cpu))
            thread->on_cpu += site->on_cpu;
    }
    FOR_EACH (struct thread, thread, run->threads) {
        thread->lifetime = 0;
        FOR_EACH_STATE (state)
            thread->lifetime += thread->ledger[state];
    }
}

static void drop_empty_threads(struct run *run)
{
    g_autoptr(GHashTable) empty = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct thread, thread, run->threads)
        if (thread->lifetime == 0)
            g_hash_table_add(empty, thread);
    FOR_EACH (struct site, site, run->sites)
        g_hash_table_remove(empty, site->thread);
    FOR_EACH (struct site, site, run->sites)
        if (g_hash_table_contains(empty, site->peer_thread))
            site->peer_thread = NULL;
    drop_items(run->threads, empty);
}

bool selection_keep_sites(struct run *run, site_test *keep, void *data, enum selection_scope scope)
{
    g_autoptr(GHashTable) dropped = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct site, site, run->sites)
        if (!keep(site, data))
            g_hash_table_add(dropped, site);
    if (!g_hash_table_size(dropped))
        return false;

    drop_events(run->events, dropped);
    FOR_EACH (struct op, op, run->ops)
        drop_details(op->details, dropped);
    drop_items(run->sites, dropped);
    clear_ledgers(run, keep, data, scope);
    recount_threads(run, scope);
    drop_empty_threads(run);
    return true;
}
