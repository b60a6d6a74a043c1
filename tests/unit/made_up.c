#include "made_up.h"

#include "base/each.h"
#include "base/name.h"

#include <math.h>

enum {
    PID = 100,
    CALLS = 1000,
};

struct run *made_up_run(struct profile *profile, double elapsed)
{
    struct run *run = run_create();
    run->id = name_printf("%016x", profile->runs->len + 1);
    run->elapsed = elapsed;
    run->cpus = 2;
    run->wrapped_states = (1U << STATE_COUNT) - 1;
    run->sample_period = MADE_UP_SAMPLE_PERIOD;
    const char *app = name_intern("app");
    run_add_process(run,
                    &(struct process){.pid = PID, .name = app, .command = app, .complete = true});
    g_ptr_array_add(profile->runs, run);
    return run;
}

struct thread *made_up_thread(struct run *run, const char *name)
{
    struct thread thread = {
        .process = run->processes->pdata[0],
        .tid = PID + (int)run->threads->len,
        .name = name_intern(name),
        .count = 1,
        .end = run->elapsed,
        .lifetime = run->elapsed,
    };
    return run_add_thread(run, &thread);
}

const struct stack *made_up_stack(const char *path)
{
    const struct stack *stack = NULL;
    g_auto(GStrv) functions = g_strsplit(path, ";", -1);
    for (char **function = functions; *function; function++)
        stack = stack_push_name(stack, *function, **function == '_');
    return stack;
}

struct site *made_up_site(struct run *run, struct thread *thread, enum state state,
                          const char *path, double seconds)
{
    bool sampled = state == STATE_CPU || state == STATE_ALLOCATOR;
    struct site site = {
        .state = state,
        .thread = thread,
        .stack = made_up_stack(path),
        .seconds = seconds,
        .samples = sampled ? round(seconds / MADE_UP_SAMPLE_PERIOD) : NAN,
        .calls = NAN,
        .on_cpu = sampled ? seconds : 0,
    };
    g_assert(site.stack);
    if (state == STATE_ALLOCATOR || state_is_timed(state)) {
        site.call = site.stack->frame->function;
        site.stack = stack_push_name(site.stack->caller, site.call, true);
        site.calls = CALLS;
        site.samples = sampled ? site.samples : CALLS;
    }
    if (thread) {
        thread->ledger[state] += seconds;
        thread->on_cpu += site.on_cpu;
    }
    return run_add_site(run, &site);
}

const struct lock *made_up_lock(struct run *run, const char *variable)
{
    const char *name = name_intern(variable);
    FOR_EACH (struct lock, lock, run->locks)
        if (lock->name == name)
            return lock;
    return run_add_lock(run, &(struct lock){.name = name, .has_variable = true});
}

void made_up_latencies(struct op *op, double seconds, uint64_t count)
{
    op->count += count;
    op->seconds += seconds * (double)count;
    op->longest = fmax(op->longest, seconds);
    op->histogram[histogram_bucket((uint64_t)(seconds * 1e9))] += count;
}
