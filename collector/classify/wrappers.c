#include "classify/wrappers.h"

#include "base/each.h"
#include "base/map.h"
#include "base/tally.h"
#include "model/call.h"
#include "model/run.h"
#include "model/stack_map.h"

/* Of a wrapper's time. The rest allows for checking a result or keeping a count. */
#define PASSED_ON 0.75

enum {
    DEEPEST_NESTING = 3 /* as in MutexLock::MutexLock, Mutex::Lock, PthreadCall */
};

/* Stand for what a function's time went to, where that is not a function of the program. */
static const char wrapped_call[] = "[wrapped call]", itself[] = "[itself]", runtime[] = "[runtime]";

struct behaviour {
    struct tally callees;
    const char *caller; /* the first seen */
    bool has_several_callers, takes_lock, releases;
};

static void behaviour_destroy(void *data)
{
    tally_deinit(&((struct behaviour *)data)->callees);
    g_free(data);
}

static const struct stack *next_own(const struct stack *stack)
{
    while (stack && stack->frame->runtime)
        stack = stack->caller;
    return stack;
}

static void add_candidates(GHashTable *behaviours, const struct stack *stack)
{
    for (unsigned i = 0; i < DEEPEST_NESTING && (stack = next_own(stack));
         i++, stack = stack->caller)
        MAP_AT(struct behaviour, behaviours, stack->frame->function);
}

/* An uncontended lock is not timed, but its samples are still in the call. */
static const char *innermost_callee(const struct site *site)
{
    if (site->call || site->state == STATE_ALLOCATOR)
        return wrapped_call;
    for (const struct stack *at = site->stack; at && at->frame->runtime; at = at->caller)
        if (at->frame->kind == FRAME_AGENT || call_is_wrapped(at->frame->function))
            return wrapped_call;
    return site->stack && site->stack->frame->runtime && !site->held ? runtime : itself;
}

static void observe(GHashTable *behaviours, const struct stack *stack, const char *callee,
                    double seconds, bool takes_lock, bool releases)
{
    for (const struct stack *at = next_own(stack), *caller; at; at = caller) {
        caller = next_own(at->caller);
        struct behaviour *behaviour = g_hash_table_lookup(behaviours, at->frame->function);
        if (behaviour) {
            tally_add(&behaviour->callees, callee, seconds);
            behaviour->takes_lock |= takes_lock;
            behaviour->releases |= releases;
        }
        if (behaviour && caller) {
            behaviour->caller = behaviour->caller ?: caller->frame->function;
            behaviour->has_several_callers |= behaviour->caller != caller->frame->function;
        }
        callee = at->frame->function;
    }
}

static void observe_run(GHashTable *behaviours, const struct run *run)
{
    FOR_EACH (struct site, site, run->sites) {
        bool is_lock = site->state == STATE_LOCK;
        observe(behaviours, site->stack, innermost_callee(site), site->seconds, is_lock, false);
        /* A release is not timed. It counts as one thread's share of the waiting that it ended,
         * which is never more than the time that a real holder spends under the lock. */
        observe(behaviours, site->peer_stack, wrapped_call,
                site->seconds / MAX(run->threads->len, 1), false, is_lock);
    }
}

static bool passes_call_on(GHashTable *behaviours, const char *function, unsigned depth)
{
    const struct behaviour *behaviour = g_hash_table_lookup(behaviours, function);
    if (!behaviour || depth == DEEPEST_NESTING || (behaviour->takes_lock && behaviour->releases))
        return false;
    /* A release ends in libc's own functions, which wake the next thread. */
    if (behaviour->releases && tally_share(&behaviour->callees, wrapped_call) +
                                       tally_share(&behaviour->callees, runtime) >=
                                   PASSED_ON)
        return true;
    const char *callee = tally_top(&behaviour->callees);
    return tally_share(&behaviour->callees, callee) >= PASSED_ON &&
           (callee == wrapped_call || passes_call_on(behaviours, callee, depth + 1));
}

static bool is_wrapper(GHashTable *behaviours, const char *function)
{
    for (unsigned i = 0; i < DEEPEST_NESTING && passes_call_on(behaviours, function, 0); i++) {
        const struct behaviour *behaviour = g_hash_table_lookup(behaviours, function);
        if (behaviour->has_several_callers)
            return true;
        function = behaviour->caller; /* which may wrap it in turn */
    }
    return false;
}

static const struct stack *push_marked(const struct stack *caller, const struct frame *frame,
                                       const void *wrappers)
{
    struct frame marked = *frame;
    marked.wrapper = g_hash_table_contains((GHashTable *)wrappers, frame->function);
    return stack_push(caller, marked.wrapper == frame->wrapper ? frame : frame_intern(&marked));
}

void wrappers_mark(const GPtrArray *runs)
{
    g_autoptr(GHashTable) behaviours = g_hash_table_new_full(NULL, NULL, NULL, behaviour_destroy);
    FOR_EACH (struct run, run, runs)
        FOR_EACH (struct site, site, run->sites) {
            add_candidates(behaviours, site->call ? site->stack : NULL);
            add_candidates(behaviours, site->peer_stack);
        }
    if (!g_hash_table_size(behaviours))
        return;
    FOR_EACH (struct run, run, runs)
        observe_run(behaviours, run);

    g_autoptr(GHashTable) wrappers = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) functions = g_hash_table_get_keys(behaviours);
    for (const GList *function = functions; function; function = function->next)
        if (is_wrapper(behaviours, function->data))
            g_hash_table_add(wrappers, function->data);

    g_autoptr(StackMap) marked = stack_map_create(push_marked, wrappers);
    FOR_EACH (struct run, run, runs)
        FOR_EACH (struct site, site, run->sites) {
            site->stack = stack_map_apply(marked, site->stack);
            site->peer_stack = stack_map_apply(marked, site->peer_stack);
        }
}
