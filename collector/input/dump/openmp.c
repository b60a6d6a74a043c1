#include "input/dump/openmp.h"

#include "base/each.h"
#include "base/name.h"
#include "base/pattern.h"
#include "model/ledger.h"
#include "symbols/runtime.h"

#include <math.h>

#define CALL_LOCK "OpenMP lock"
#define CALL_BARRIER "OpenMP barrier"

static const char *const runtimes[] = {"libgomp?(-*)", "libomp?(-*)", "libiomp5", NULL};

static const char *const lock_calls[] = {"GOMP_@(critical|critical_name|atomic)_start",
                                         "omp_set_?(nest_)lock?(_)", "__kmpc_critical*", NULL};

static const char *const barrier_calls[] = {
    "GOMP_@(barrier|loop_end|sections_end)?(_cancel)",
    "GOMP_parallel*",
    "GOMP_ordered_start",
    "GOMP_@(taskwait|taskgroup_end)",
    "__kmpc_@(barrier|cancel_barrier|fork_call|ordered)",
    "__kmpc_@(omp_taskwait|end_taskgroup|reduce|end_reduce|reduce_nowait)",
    NULL};

/* What a runtime calls as it waits. */
static const char *const idling[] = {"futex", "syscall", "*sched_yield", NULL};

static bool is_in_runtime(const struct frame *frame)
{
    static GHashTable *known;
    known = known ?: g_hash_table_new(NULL, NULL);
    void *answer = NULL;
    if (frame->module && !g_hash_table_lookup_extended(known, frame->module, NULL, &answer)) {
        answer = GINT_TO_POINTER(patterns_match(runtimes, module_short_name(frame->module)));
        g_hash_table_insert(known, (void *)frame->module, answer);
    }
    return answer;
}

/* The frames that a site has in the runtime, if it is there and not in code that the runtime
 * called. */
static const struct stack *runtime_part(const struct stack *stack)
{
    if (!stack->caller || is_in_runtime(stack->frame))
        return stack->caller ? stack : NULL;
    while (stack->caller && stack->frame->runtime && !is_in_runtime(stack->frame) &&
           patterns_match(idling, stack->frame->function))
        stack = stack->caller;
    return is_in_runtime(stack->frame) ? stack : NULL;
}

/* The outermost call into the runtime that matches, with none of the program's code inside it. */
static const struct stack *find_call(const struct stack *stack, const char *const *calls)
{
    const struct stack *found = NULL;
    for (; stack; stack = stack->caller) {
        if (patterns_match(calls, stack->frame->function))
            found = stack;
        else if (!stack->frame->runtime)
            break;
    }
    return found;
}

/* Where a worker's path enters the runtime, if it has no code of the program's at all. */
static const struct stack *find_idle_worker(const struct stack *stack)
{
    const struct stack *entry = NULL;
    for (; stack && stack->frame->runtime && stack->frame->kind != FRAME_MARKER;
         stack = stack->caller)
        entry = is_in_runtime(stack->frame) ? stack : entry;
    return stack ? NULL : entry;
}

static void make_wait(struct site *site, enum state state, const struct stack *caller,
                      const char *call)
{
    site->waits_seen = site->is_sampled ? site->waits_seen : site->samples;
    site->is_sampled = true;
    site->call = name_intern(call);
    site->stack = stack_push_name(caller, site->call, true);
    site->lock = NULL;
    site->object = NULL;
    ledger_move_site(site, state);
}

/* With no wrapper to say which lock it is, each caller is taken to have one. */
static const struct lock *lock_of_caller(struct run *run, GHashTable *locks,
                                         const struct stack *caller)
{
    const char *function = stack_function(caller);
    struct lock *lock = g_hash_table_lookup(locks, function);
    if (!lock)
        g_hash_table_insert(locks, (void *)function,
                            lock = run_add_lock(run, &(struct lock){.hides_holders = true}));
    return lock;
}

static void examine(struct run *run, GHashTable *locks, struct site *site)
{
    const struct lock *awaited = site->held && site->held->awaited ? site->held->lock : NULL;
    site->held = awaited ? site->held->outer : site->held;
    const struct stack *inside = runtime_part(site->stack), *call;
    if (!inside || !(site->state == STATE_CPU || site->is_sampled))
        return;
    if (awaited) {
        make_wait(site, STATE_LOCK, stack_own_part(inside), CALL_LOCK);
        site->lock = awaited;
    } else if ((call = find_call(inside, lock_calls))) {
        if (!(run->wrapped_states & 1U << STATE_LOCK))
            return;
        make_wait(site, STATE_LOCK, call->caller, CALL_LOCK);
        site->lock = lock_of_caller(run, locks, call->caller);
    } else if ((call = find_call(inside, barrier_calls) ?: find_idle_worker(inside)) &&
               run->wrapped_states & 1U << STATE_WAIT) {
        make_wait(site, STATE_WAIT, call->caller, CALL_BARRIER);
    }
}

/* With no watcher, a thread asleep at a barrier is in `other`. The agent's total bounds that time.
 */
static void explain_sleep(struct run *run, const struct thread_reading *reading, struct site *other)
{
    const char *barrier = name_intern(CALL_BARRIER);
    double spun = 0, spins = 0;
    FOR_EACH (struct site, site, reading->sites) {
        spun += site->call == barrier ? site->seconds : 0;
        spins += site->call == barrier ? site->waits_seen : 0;
    }
    struct site asleep = *other;
    asleep.seconds = fmin(other->seconds, reading->at_barriers - spun);
    if (asleep.seconds <= 0)
        return;
    other->seconds -= asleep.seconds;
    make_wait(&asleep, STATE_WAIT, NULL, barrier);
    asleep.waits_seen = spins; /* it spins before it sleeps */
    run_add_site(run, &asleep);
}

void openmp_find_waits(struct run *run, const GPtrArray *readings)
{
    g_autoptr(GHashTable) locks = g_hash_table_new(NULL, NULL),
                          others = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct site, site, run->sites) {
        examine(run, locks, site);
        if (site->state == STATE_OTHER)
            g_hash_table_insert(others, (void *)site->thread, site);
    }
    if (run->is_watched || !(run->wrapped_states & 1U << STATE_WAIT))
        return;
    FOR_EACH (struct thread_reading, reading, readings) {
        struct site *other = g_hash_table_lookup(others, reading->thread);
        if (other && reading->at_barriers > 0)
            explain_sleep(run, reading, other);
    }
}
