#include "input/dump/built_locks.h"

#include "base/each.h"
#include "base/map.h"
#include "base/name.h"
#include "base/pattern.h"
#include "model/ledger.h"
#include "symbols/runtime.h"

enum identity {
    BY_OBJECT,
    BY_CALLER, /* each waiter sleeps on an object of its own, so a lock is known by who asks for it
                */
};

static const struct built_lock {
    const char *function; /* a pattern for the one that waits */
    enum identity identity;
    unsigned offset; /* of the word waited on, in the lock */
} built_locks[] = {
    {"?(<)std::sys::*Mutex?(>)::lock_contended", BY_OBJECT, 0},
    {"?(<)std::sys::*RwLock?(>)::read_contended", BY_OBJECT, 0},
    {"?(<)std::sys::*RwLock?(>)::write_contended", BY_OBJECT, sizeof(uint32_t)},
    {"LWLock@(Acquire|AcquireOrWait|WaitForVar)", BY_CALLER, 0}, /* PostgreSQL's */
};

/* CPython keeps the conditions and the mutex of its global interpreter lock in this variable. */
#define GIL_VARIABLE "_PyRuntime"
#define GIL_NAME "GIL"

enum {
    DEEPEST_CALL = 16 /* from the function that waits, with those inlined in it */
};

struct found_lock {
    const struct process *process;
    uintptr_t id;
    struct lock *lock;
};

DEFINE_SET(found_lock, struct found_lock, id)

struct search {
    struct run *run;
    GHashTable *kinds; /* function to its struct built_lock, or to NULL */
    GHashTable *found;
    GPtrArray *all_found;
    GHashTable *gils; /* by process */
};

static struct lock *lock_known_as(struct search *search, const struct process *process,
                                  uintptr_t id)
{
    struct found_lock key = {process, id, NULL};
    struct found_lock *found = set_find_or_add(search->found, search->all_found, &key, sizeof key);
    found->lock = found->lock ?: run_add_lock(search->run, &(struct lock){.hides_holders = true});
    return found->lock;
}

static const struct built_lock *kind_of(struct search *search, const char *function)
{
    void *kind = NULL;
    if (g_hash_table_lookup_extended(search->kinds, function, NULL, &kind))
        return kind;
    for (size_t i = 0; i < G_N_ELEMENTS(built_locks); i++)
        if (patterns_match(PATTERNS(built_locks[i].function), function))
            kind = (void *)&built_locks[i];
    g_hash_table_insert(search->kinds, (void *)function, kind);
    return kind;
}

/* The same path with the frames inside `caller` marked, so that the blame goes past them. */
static const struct stack *as_runtime(const struct stack *stack, const struct stack *caller)
{
    if (stack == caller)
        return stack;
    struct frame frame = *stack->frame;
    frame.runtime = true;
    return stack_push(as_runtime(stack->caller, caller), frame_intern(&frame));
}

static void examine_path(struct search *search, struct site *site)
{
    const struct built_lock *kind = NULL;
    const struct stack *at = site->stack;
    for (unsigned depth = 0; at && !kind && depth < DEEPEST_CALL; depth++, at = at->caller)
        kind = kind_of(search, at->frame->function);
    if (!kind)
        return;
    site->stack = as_runtime(site->stack, at);
    if (kind->identity == BY_CALLER || !site->object_place) {
        const char *caller = stack_function(site->stack);
        /* A release from elsewhere may have been of another lock. */
        while (site->peer_stack && site->peer_stack->frame->function != caller)
            site->peer_stack = site->peer_stack->caller;
        ledger_make_lock_wait(site, lock_known_as(search, NULL, (uintptr_t)caller));
        return;
    }
    struct lock *lock =
        lock_known_as(search, site->thread->process, site->object_place - kind->offset);
    if (site->object && (!lock->name || !kind->offset)) {
        lock->name = site->object;
        lock->has_variable = true;
    }
    ledger_make_lock_wait(site, lock);
}

static const struct held_lock *gil_of(struct search *search, const struct process *process)
{
    struct held_lock *gil = g_hash_table_lookup(search->gils, process);
    if (!gil) {
        struct lock lock = {
            .name = name_intern(GIL_NAME), .has_variable = true, .hides_holders = true};
        gil = run_add_held_lock(search->run,
                                &(struct held_lock){.lock = run_add_lock(search->run, &lock)});
        g_hash_table_insert(search->gils, (void *)process, gil);
    }
    return gil;
}

/* The interpreter's own code runs only under it. An extension's may have let it go. */
static void note_gil_held(struct search *search, struct site *site)
{
    const struct held_lock *gil = g_hash_table_lookup(search->gils, site->thread->process);
    if (!gil || site->call || state_info(site->state)->activity != ACTIVITY_COMPUTE ||
        !runtime_engine(stack_own_part(site->stack)->frame->module))
        return;
    site->held = !site->held
                     ? gil
                     : run_add_held_lock(search->run, &(struct held_lock){.outer = site->held,
                                                                          .lock = gil->lock});
}

void built_locks_find(struct run *run)
{
    if (!(run->wrapped_states & 1U << STATE_LOCK))
        return;
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL), found = found_lock_set_create(),
                          gils = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) all_found = g_ptr_array_new_with_free_func(g_free);
    struct search search = {run, kinds, found, all_found, gils};
    FOR_EACH (struct site, site, run->sites) {
        if (site->state != STATE_WAIT)
            continue;
        if (site->object && g_str_has_prefix(site->object, GIL_VARIABLE "+"))
            ledger_make_lock_wait(site, gil_of(&search, site->thread->process)->lock);
        else
            examine_path(&search, site);
    }
    FOR_EACH (struct site, site, run->sites)
        note_gil_held(&search, site);
}
