#include "record/sites.h"

#include "context/call_names.h"

struct dump_site_key sites_key(struct thread *thread, enum state state, dump_ref path)
{
    return (struct dump_site_key){
        .thread = dump_ref_of(thread->record),
        .stack = path,
        .held = local.held.count ? locks_store_held(&thread->locks) : 0,
        .labels = thread->ops.labels,
        .op = ops_current(&thread->ops),
        .state = (uint16_t)state,
    };
}

static struct dump_site_key summarise(const struct dump_site_key *key)
{
    return (struct dump_site_key){.thread = key->thread,
                                  .stack = paths_shorten(key->stack),
                                  .state = key->state,
                                  .on_channel = key->on_channel};
}

struct dump_samples *sites_find_samples(const struct dump_site_key *key)
{
    struct dump_samples *site =
        totals_find(DUMP_SAMPLES, key, sizeof *key, sizeof *site, PRIORITY_SAMPLE_DETAIL);
    if (site)
        return site;
    struct dump_site_key summary = summarise(key);
    return totals_find(DUMP_SAMPLES, &summary, sizeof summary, sizeof *site, PRIORITY_SUMMARY);
}

struct dump_calls *sites_find_calls(const struct dump_calls_key *key)
{
    struct dump_calls *site =
        totals_find(DUMP_CALLS, key, sizeof *key, sizeof *site, PRIORITY_CALL_DETAIL);
    if (site)
        return site;
    struct dump_calls_key summary = {.site = summarise(&key->site), .call = key->call};
    return totals_find(DUMP_CALLS, &summary, sizeof summary, sizeof *site, PRIORITY_SUMMARY);
}

struct dump_calls *sites_find_allocator_calls(struct thread *thread, enum call call)
{
    return sites_find_calls(&(struct dump_calls_key){
        .site = sites_key(thread, STATE_ALLOCATOR, paths_walk(&thread->paths)),
        .call = call_names_store(call)});
}

void sites_note(struct thread *thread, const void *site, enum state state, uint64_t start_ns,
                uint64_t ns)
{
    if (!site) {
        if ((unsigned)state < DUMP_OVERFLOW_STATES)
            thread->record->overflow_ns[state] += ns;
        return;
    }
    ring_add(&thread->ring, dump_ref_of(site), start_ns, ns, 1);
    if (thread->ops.depth)
        ops_note(&thread->ops, dump_ref_of(site), ns);
}
