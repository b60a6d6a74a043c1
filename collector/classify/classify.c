#include "classify/classify.h"

#include "base/each.h"
#include "classify/blame.h"
#include "classify/holders.h"
#include "classify/lock_names.h"
#include "classify/threads.h"
#include "classify/unnamed.h"
#include "classify/waits.h"
#include "classify/wrappers.h"

/* Untraced time is never parked: nothing is known of what it was waiting for. */
static void mark_parked_sites(struct run *run)
{
    struct pools pools;
    struct waits waits;
    pools_init(&pools, run);
    waits_init(&waits, run, &pools);
    FOR_EACH (struct site, site, run->sites) {
        const struct wait *wait = g_hash_table_lookup(waits.by_site, site);
        site->is_parked =
            !site->op && (wait ? !wait->holds_up : site_activity(site) == ACTIVITY_JOIN);
    }
    waits_deinit(&waits);
    pools_deinit(&pools);
}

void classify(struct profile *a, struct profile *b)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_ptr_array_extend(runs, a->runs, NULL, NULL);
    if (b)
        g_ptr_array_extend(runs, b->runs, NULL, NULL);

    FOR_EACH (struct run, run, runs)
        blame_mark_engines(run);
    unnamed_warn(a);
    if (b)
        unnamed_warn(b);
    wrappers_mark(runs);
    FOR_EACH (struct run, run, runs) {
        lock_names_assign(run);
        holders_guess(run);
        threads_classify(run);
        mark_parked_sites(run);
    }
}
