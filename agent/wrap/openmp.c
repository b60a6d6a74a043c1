/* OpenMP's locks and barriers, which spin and then sleep without libc.
 *
 * These wrappers are not exported: a program may test for OpenMP by its symbols, or load a runtime
 * where no look-up of ours would find it. The modules that are there at the start, with a single
 * runtime, have their calls redirected. Others are known by samples alone. */
#include "base/text.h"
#include "context/locks.h"
#include "unwind/imports.h"
#include "wrap/timed.h"

#include <string.h>

/* The runtime keeps these two locks to itself. */
#define UNNAMED_CRITICAL ((void *)8)
#define ATOMIC_UPDATE ((void *)16)

enum {
    TAKEN_BITS = 8,
    TAKEN_WAYS = 4,
    /* Timing brief waits would slow the program, so after a row of them some are left to samples.
     */
    BRIEF_WAIT_NS = 3000,
    BRIEF_WAITS_IN_A_ROW = 8,
    WAITS_SKIPPED = 255,
};

/* A critical section cannot be tried, so its holder leaves a mark. A wait that finds none is not
 * timed, so locks that hash alike must not wipe out each other's. */
static LARGE struct {
    void *locks[TAKEN_WAYS];
} __attribute__((aligned(64))) taken[1 << TAKEN_BITS];

/* The one of `lock`'s places that holds `mark`, or NULL. */
static void **find_mark(const void *lock, const void *mark)
{
    void **places = taken[hash_index((uintptr_t)lock, TAKEN_BITS)].locks;
    for (unsigned way = 0; way < TAKEN_WAYS; way++)
        if (LOAD(places[way]) == mark)
            return &places[way];
    return NULL;
}

ALWAYS_INLINE uint64_t begin_acquire(struct call_request request, struct caller caller, void *lock)
{
    uint64_t timed = 0;
    if (local.waits_to_skip)
        local.waits_to_skip--;
    else if (find_mark(lock, lock) || peers_has_waiters(lock))
        timed = timed_begin_on_object(request, caller, lock);
    if (!timed)
        locks_push(lock, HOLD_AWAITED);
    return timed;
}

ALWAYS_INLINE void note_acquired(void *lock)
{
    locks_push(lock, HOLD_EXCLUSIVE);
    if (local.waits_to_skip || find_mark(lock, lock))
        return;
    void **place = find_mark(lock, NULL);
    if (place)
        STORE(*place, lock);
}

ALWAYS_INLINE void end_acquire(uint64_t timed, void *lock)
{
    if (timed) {
        bool was_brief = clock_now() < timed + BRIEF_WAIT_NS;
        local.brief_waits = was_brief ? min(local.brief_waits + 1, BRIEF_WAITS_IN_A_ROW) : 0;
        local.waits_to_skip = local.brief_waits == BRIEF_WAITS_IN_A_ROW ? WAITS_SKIPPED : 0;
        timed_end_with(timed, true, NULL);
    } else if (local.held.count) {
        local.held.count--;
    }
    note_acquired(lock);
}

ALWAYS_INLINE void note_release(void *lock, struct caller caller)
{
    timed_note_release(lock, caller, true);
    locks_pop(lock);
    void **place = find_mark(lock, lock);
    if (place)
        STORE(*place, NULL);
}

#define ACQUIRE(name, lock, parameters, arguments)                                                 \
    static void wrap_##name parameters                                                             \
    {                                                                                              \
        uint64_t timed = begin_acquire(REQUEST(name, .fd = NO_FD), CALLER(), lock);                \
        NEXT_IF_KNOWN(name) arguments;                                                             \
        end_acquire(timed, lock);                                                                  \
    }

#define RELEASE(name, lock, parameters, arguments)                                                 \
    static void wrap_##name parameters                                                             \
    {                                                                                              \
        note_release(lock, CALLER());                                                              \
        NEXT_IF_KNOWN(name) arguments;                                                             \
    }

#define SIMPLE_LOCK(set, test, unset)                                                              \
    ACQUIRE(set, lock, (void *lock), (lock))                                                       \
    RELEASE(unset, lock, (void *lock), (lock))                                                     \
    static int wrap_##test(void *lock)                                                             \
    {                                                                                              \
        int result = NEXT_IF_KNOWN(test)(lock);                                                    \
        if (result)                                                                                \
            note_acquired(lock);                                                                   \
        return result;                                                                             \
    }

ACQUIRE(GOMP_critical_start, UNNAMED_CRITICAL, (void), ())
RELEASE(GOMP_critical_end, UNNAMED_CRITICAL, (void), ())
ACQUIRE(GOMP_atomic_start, ATOMIC_UPDATE, (void), ())
RELEASE(GOMP_atomic_end, ATOMIC_UPDATE, (void), ())
ACQUIRE(GOMP_critical_name_start, lock, (void *lock), (lock))
RELEASE(GOMP_critical_name_end, lock, (void *lock), (lock))
ACQUIRE(__kmpc_critical, lock, (void *at, int thread, void *lock), (at, thread, lock))
ACQUIRE(__kmpc_critical_with_hint, lock, (void *at, int thread, void *lock, unsigned hint),
        (at, thread, lock, hint))
RELEASE(__kmpc_end_critical, lock, (void *at, int thread, void *lock), (at, thread, lock))
SIMPLE_LOCK(omp_set_lock, omp_test_lock, omp_unset_lock)
SIMPLE_LOCK(omp_set_lock_, omp_test_lock_, omp_unset_lock_)
SIMPLE_LOCK(omp_set_nest_lock, omp_test_nest_lock, omp_unset_nest_lock)

/* A thread at a barrier may run tasks, whose calls count as their own. So barriers are not timed
 * calls: their total only tells the collector how much unexplained time they can account for. */
static void set_at_barrier(bool is_at_barrier)
{
    struct slot *slot = enter_agent_fast(CALLER_FRAME());
    if (!slot)
        return;
    if (dilation)
        dilator_set_spinning(&slot->dilator, &slot->thread, is_at_barrier);
    struct dump_thread *record = slot->thread.record;
    uint64_t now_ns = fast_clock_now(&slot->thread.clock), since_ns = record->at_barrier_since_ns;
    record->barrier_ns += since_ns ? now_ns - min(since_ns, now_ns) : 0;
    record->at_barrier_since_ns = is_at_barrier ? now_ns : 0;
    local_leave_agent();
}

#define BARRIER(name)                                                                              \
    static void wrap_##name(void)                                                                  \
    {                                                                                              \
        set_at_barrier(true);                                                                      \
        NEXT_IF_KNOWN(name)();                                                                     \
        set_at_barrier(false);                                                                     \
    }

BARRIER(GOMP_barrier)
BARRIER(GOMP_loop_end)
BARRIER(GOMP_sections_end)

struct region {
    void (*body)(void *data);
    void *data;
};

static void run_region(void *argument)
{
    const struct region *region = argument;
    set_at_barrier(false);
    region->body(region->data);
    set_at_barrier(true);
}

#define PARALLEL(name, parameters, arguments)                                                      \
    static void wrap_##name(void (*body)(void *), void *data, WITHOUT_PARENTHESES parameters)      \
    {                                                                                              \
        NEXT_IF_KNOWN(name)                                                                        \
        (run_region, &(struct region){body, data}, WITHOUT_PARENTHESES arguments);                 \
        set_at_barrier(false);                                                                     \
    }

#define PARALLEL_LOOP(name)                                                                        \
    PARALLEL(name, (unsigned threads, long from, long to, long step, long chunk, unsigned flags),  \
             (threads, from, to, step, chunk, flags))

PARALLEL(GOMP_parallel, (unsigned threads, unsigned flags), (threads, flags))
PARALLEL(GOMP_parallel_sections, (unsigned threads, unsigned count, unsigned flags),
         (threads, count, flags))
PARALLEL_LOOP(GOMP_parallel_loop_nonmonotonic_dynamic)
PARALLEL_LOOP(GOMP_parallel_loop_nonmonotonic_guided)
PARALLEL(GOMP_parallel_loop_maybe_nonmonotonic_runtime,
         (unsigned threads, long from, long to, long step, unsigned flags),
         (threads, from, to, step, flags))

static void *wrapper_of(enum call call)
{
    switch (call) {
#define REDIRECTED(kind, name)                                                                     \
    case CALL_##name:                                                                              \
        return (void *)wrap_##name;
#define NAME(kind, name)
#include "libc/names.h"
    default:
        return NULL;
    }
}

static const struct module *runtime;

/* A function that is defined elsewhere too, by a tool or a stub, is left alone. */
static void *replace(const char *name)
{
    if (!text_after(name, "GOMP_") && !text_after(name, "omp_") && !text_after(name, "__kmpc_"))
        return NULL;
    for (enum call call = 0; call < CALL_COUNT; call++) {
        if (!wrapper_of(call) || strcmp(name, call_symbol(call)) != 0)
            continue;
        void *function = next_functions[call] = dlsym(RTLD_DEFAULT, name);
        return module_holds(runtime, (uintptr_t)function) ? wrapper_of(call) : NULL;
    }
    return NULL;
}

static bool is_runtime(const struct module *module)
{
    const char *slash = strrchr(module->text, '/'), *name = slash ? slash + 1 : module->text;
    return text_after(name, "libgomp") || text_after(name, "libomp.") ||
           text_after(name, "libomp-") || text_after(name, "libiomp5");
}

/* It runs after the agent's start, which has the lower number. */
__attribute__((constructor(102))) static void redirect_calls(void)
{
    if (!process_wraps(STATE_LOCK))
        return;
    unsigned runtimes = 0;
    for (const struct module *module = &modules[1]; module->id; module++) {
        if (is_runtime(module)) {
            runtime = module;
            runtimes++;
        }
    }
    for (const struct module *module = &modules[1]; runtimes == 1 && module->id; module++)
        imports_redirect(module, replace);
    if (runtimes)
        dlerror();
}
