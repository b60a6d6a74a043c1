#include "render/json/results.h"

#include "base/each.h"
#include "render/json/limit.h"
#include "render/json/site.h"

static json_t *from_threads(const struct run *run)
{
    json_t *threads = json_array();
    FOR_EACH (struct thread, thread, run->threads) {
        const struct process *process = thread->process;
        json_t *object = json_object();
        json_put(object, "pid", process ? json_integer(process->pid) : json_null());
        json_put(object, "tid", json_integer(thread->tid));
        json_put(object, "name", json_from_name(thread->name));
        json_put(object, "process", json_from_name(process ? process->name : NULL));
        json_put(object, "count", json_integer(MAX(thread->count, 1)));
        json_put(object, "lifetime_s", process ? json_from_number(thread->lifetime) : json_null());
        json_put(object, "on_cpu_s", process ? json_from_number(thread->on_cpu) : json_null());
        json_put(object, "ledger", process ? json_from_ledger(thread->ledger) : json_null());
        json_array_append_new(threads, object);
    }
    return threads;
}

static json_t *from_entry(const void *item)
{
    const struct entry *entry = item;
    const struct amount *running =
        entry->running_part ? &entry->running_part->amount[SIDE_A] : &(struct amount){0};
    struct amount whole = entry->amount[SIDE_A];
    whole.weight += running->weight;
    whole.on_cpu += running->on_cpu;
    json_t *site = json_from_site(entry, &whole);
    json_put(site, "parked_s", json_from_number(whole.parked));
    json_put(site, "thread", json_from_name(entry->pool->name));
    return site;
}

void summary_print_json(const struct summary *summary, FILE *out)
{
    const struct overview *overview = &summary->overview;
    json_t *report = json_document(), *dates = json_array(), *ops = json_array();
    FOR_EACH (struct run, run, overview->profile->runs)
        json_array_append_new(dates, json_from_number(run->started));
    FOR_EACH (struct latency, latency, overview->latencies)
        json_array_append_new(ops, json_from_latency(latency));

    json_put(report, "basis", json_string(basis_name(summary->aggregate->basis)));
    json_put(report, "unit", json_from_name(overview->profile->unit));
    json_put(report, "runs", json_integer(overview->profile->runs->len));
    json_put(report, "started", dates);
    json_put(report, "elapsed_s", json_from_number(overview->elapsed));
    json_put(report, "work", json_from_count(overview->work));
    json_put(report, "complete", json_boolean(overview->complete));
    json_put(report, "ledger", json_from_overview_ledger(overview));
    json_put(report, "allocations", json_from_count(overview->counters.allocations));
    json_put(report, "allocated_bytes", json_from_count(overview->counters.allocated_bytes));
    json_put(report, "memory", json_from_memory(&overview->counters));
    json_put(report, "counters", json_from_counters(&overview->counters));
    json_put(report, "limit", limit_json(overview->limit));
    json_put(report, "warnings", json_from_warnings(summary->warnings));
    json_put(report, "ops", ops);
    json_put(report, "provenance", json_from_facts(profile_newest_run(overview->profile)));
    json_put(report, "threads", from_threads(profile_newest_run(overview->profile)));
    g_autoptr(GPtrArray) sites = g_ptr_array_new();
    FOR_EACH (struct entry, entry, summary->aggregate->entries)
        if (!entry->is_running_part)
            g_ptr_array_add(sites, entry);
    json_print_with_list(report, "sites", sites, from_entry, out);
}
