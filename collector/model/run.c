#include "model/run.h"

#include "base/each.h"
#include "base/map.h"
#include "base/name.h"

#include <math.h>
#include <string.h>

static void op_destroy(void *data)
{
    struct op *op = data;
    g_array_unref(op->details);
    g_free(op);
}

struct run *run_create(void)
{
    struct run run = {
        .started = NAN,
        .elapsed = NAN,
        .work = NAN,
        .cpus = NAN,
        .complete = true,
        .sample_period = NAN,
        .counters = counters_unknown(),
        .facts = g_ptr_array_new_with_free_func(g_free),
        .processes = g_ptr_array_new_with_free_func(g_free),
        .threads = g_ptr_array_new_with_free_func(g_free),
        .locks = g_ptr_array_new_with_free_func(g_free),
        .held_locks = g_ptr_array_new_with_free_func(g_free),
        .sites = g_ptr_array_new_with_free_func(g_free),
        .ops = g_ptr_array_new_with_free_func(op_destroy),
        .events = g_array_new(false, false, sizeof(struct event)),
    };
    return g_memdup2(&run, sizeof run);
}

void run_destroy(struct run *run)
{
    if (!run)
        return;
    g_ptr_array_unref(run->facts);
    g_ptr_array_unref(run->processes);
    g_ptr_array_unref(run->threads);
    g_ptr_array_unref(run->locks);
    g_ptr_array_unref(run->held_locks);
    g_ptr_array_unref(run->sites);
    g_ptr_array_unref(run->ops);
    g_array_unref(run->events);
    g_free(run);
}

struct process *run_add_process(struct run *run, const struct process *process)
{
    return array_add_copy(run->processes, process, sizeof *process);
}

struct thread *run_add_thread(struct run *run, const struct thread *thread)
{
    return array_add_copy(run->threads, thread, sizeof *thread);
}

struct lock *run_add_lock(struct run *run, const struct lock *lock)
{
    return array_add_copy(run->locks, lock, sizeof *lock);
}

struct held_lock *run_add_held_lock(struct run *run, const struct held_lock *held)
{
    return array_add_copy(run->held_locks, held, sizeof *held);
}

struct site *run_add_site(struct run *run, const struct site *site)
{
    return array_add_copy(run->sites, site, sizeof *site);
}

struct op *run_add_op(struct run *run, const char *name, const char *labels)
{
    struct op *op = g_new0(struct op, 1);
    op->name = name;
    op->labels = labels;
    op->details = g_array_new(false, false, sizeof(struct op_detail));
    g_ptr_array_add(run->ops, op);
    return op;
}

static struct fact *find_fact(const struct run *run, const char *key)
{
    FOR_EACH (struct fact, fact, run->facts)
        if (strcmp(fact->key, key) == 0)
            return fact;
    return NULL;
}

void run_set_fact(struct run *run, const char *key, const char *value)
{
    struct fact fact = {name_intern(key), name_intern(value)};
    struct fact *known = find_fact(run, fact.key);
    if (known)
        *known = fact;
    else
        array_add_copy(run->facts, &fact, sizeof fact);
}

const char *run_fact(const struct run *run, const char *key)
{
    const struct fact *fact = find_fact(run, key);
    return fact ? fact->value : NULL;
}

void run_ledger(const struct run *run, double ledger[STATE_COUNT])
{
    memset(ledger, 0, STATE_COUNT * sizeof *ledger);
    FOR_EACH (struct thread, thread, run->threads)
        FOR_EACH_STATE (state)
            ledger[state] += thread->ledger[state];
    FOR_EACH (struct site, site, run->sites)
        if (!site->thread)
            ledger[site->state] += site->seconds;
}
