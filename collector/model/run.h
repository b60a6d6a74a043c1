/* One launch of a program with all its descendant processes, or one imported file.
 *
 * Times are seconds, and moments count from the start of the run. Strings are names
 * (base/name.h). An unknown number is NAN and an unknown name NULL. A run owns all its parts. */
#pragma once

#include "model/counters.h"
#include "model/stack.h"
#include "model/value.h"

#include <shiftprof_histogram.h>
#include <shiftprof_states.h>

#define FOR_EACH_STATE(state) for (enum state state = 0; state < STATE_COUNT; state++)

struct process {
    int pid, parent_pid;
    const char *name;    /* the executable's file name */
    const char *command; /* its arguments, quoted as for a shell */
    const char *build_id;
    const char *live_dump; /* its dump's path, if it was running when that was read */
    bool complete;         /* it reached its exit or exec */
    bool exits_unseen;     /* its runtime exits without libc, so nothing shows how it ended */
    bool is_forked;        /* set by classify/: a copy of its parent, as a server's worker is */
};

/* A pool is the threads that do one job. This tells it from one run, and one build, to the next. */
struct pool_id {
    const char *program; /* NULL for a run's first program, whose name may differ between sides */
    const char *label; /* the threads' name, or else their start function; NULL for main threads */
};

struct thread {
    const struct process *process; /* may be NULL in imported files */
    int tid;
    const char *name;
    unsigned count; /* over 1 where successive short threads were recorded as one */
    double start, end;
    double lifetime;
    double on_cpu;              /* by the kernel's clock: includes CPU time inside wrapped calls */
    double ledger[STATE_COUNT]; /* sums to `lifetime` */

    /* Set by classify/. */
    struct pool_id pool;
    const char *pool_name;
    double working; /* seconds */
};

/* One lock. Its name is stable between runs, and so may be shared by many like locks. */
struct lock {
    const char *name; /* its variable, or else (set by classify/) "lock in FUNCTION" */
    bool has_variable;
    bool stands_for_many; /* more locks than the agent tells apart; never a single queue */
    unsigned capacity;    /* of a semaphore: how many threads can hold it at once. Otherwise 0 */
    bool hides_holders;   /* it is taken and released where no wrapper sees */
};

/* The locks that a thread holds, reached from the one taken last. */
struct held_lock {
    const struct held_lock *outer;
    const struct lock *lock;
    bool shared;  /* a read lock */
    bool awaited; /* not taken yet; only while a dump is being read */
    const char
        *guessed_in; /* set by classify/: it only may be held, since this function takes it */
};

/* Time that one thread spent in one state, at one call path and in the same circumstances.
 * Sites are as fine as the input, so views add them up by what they care about.
 *
 * In a recording, sites add up to the ledger exactly in timed states, and within sampling error
 * in `cpu` and `allocator`. Time with no call path has a one-frame stack: "[runqueue]", "[other]",
 * "[unsampled]" or "[overflow]". */
struct site {
    enum state state;
    const struct thread *thread; /* may be NULL in imported files */
    const struct stack *stack;   /* in timed states, ends with the wrapped call */
    const char *labels;          /* the run's and the thread's (model/labels.h) */
    const char *op;              /* the op that the thread was in */
    const struct held_lock *held;

    VALUE_FIELDS;
    double undivided; /* of its samples' seconds, those in stretches that had no timed call */

    /* Calls only. The allocator has sites with time but no calls, and the reverse. */
    const char *call; /* "fdatasync" */
    bool calls_estimated;
    bool still_waiting; /* `seconds` includes a wait that had not ended */
    const char *file;
    bool on_channel; /* `io` on a socket, pipe or terminal: waiting for a peer, not for a disk */
    const struct lock *lock;
    const char *object;           /* the variable of the condition, semaphore or futex waited on */
    const struct lock *semaphore; /* waited on, if threads give it back; until the dumps are read */
    uint64_t object_place;        /* tells those of one process apart; or 0 */
    const struct stack *peer_stack;   /* where the lock was released, or the waker was */
    const struct thread *peer_thread; /* the waker */

    /* Its state is a timed one or the allocator, but no wrapper saw it: it is known by samples of
     * the thread blocked or spinning. It has no count of `calls`. */
    bool is_sampled;
    const char *reason; /* the kernel function that it slept in */
    double waits_seen;  /* how many different waits the samples fell in */

    bool is_parked; /* set by classify/: its time off the CPU kept no work waiting */
};

/* How many times it waited, or at least did. */
static inline double site_waits(const struct site *site)
{
    return site->is_sampled ? site->waits_seen : site->calls > 0 ? site->calls : 0;
}

/* When a site's time was spent. Short events of a site within about 10 ms are merged into one. */
struct event {
    const struct site *site;
    double start, seconds;
    unsigned count; /* calls, or samples */
};

/* A site's time within those instances of an op whose latency fell in one band of the histogram:
 * buckets from band * HISTOGRAM_BAND_BUCKETS. Kept for bands from about the median up. */
struct op_detail {
    const struct site *site;
    unsigned band;
    double seconds;
};

/* An op of shiftprof.h under one set of labels. Several entries may share both. */
struct op {
    const char *name;
    const char *labels;
    uint64_t count;
    double seconds, longest;
    uint64_t histogram[HISTOGRAM_BUCKETS];
    GArray *details; /* struct op_detail */
};

/* A line of provenance. */
struct fact {
    const char *key, *value;
};

struct run {
    const char *id;
    double started; /* Unix time */
    double elapsed;
    double work; /* units done: from shiftprof_work(), or as `record` was told */
    double cpus; /* CPUs allowed: the smaller of affinity and cgroup quota */
    bool complete;
    bool is_server; /* only the window of a load was recorded */
    bool is_watched;
    bool imported; /* its ledgers hold what the file shows, not all of the threads' lives */
    unsigned wrapped_states; /* a bit for each state whose wrappers were on */
    double sample_period;    /* CPU seconds a sample, as achieved */
    struct counters counters;
    const char *why_no_hardware_counters; /* to follow "because"; or NULL */
    bool has_bytes_by_site;               /* older agents kept only the totals */
    bool is_window;                       /* so its allocations are estimates, and not exact */
    double events_from; /* `events` are whole from this moment on: 0 until a ring wraps */

    GPtrArray *facts; /* struct fact, in the order to show; docs/dump-format.md lists the keys */
    GPtrArray *processes, *threads, *locks, *held_locks, *sites, *ops;
    GArray *events; /* struct event, unordered; filled only on request (input/input.h) */
};

/* For g_autoptr(Run), which needs a one-word type. */
typedef struct run Run;

struct run *run_create(void);
void run_destroy(struct run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_destroy)

/* Each stores a copy in the run, and returns it. */
struct process *run_add_process(struct run *run, const struct process *process);
struct thread *run_add_thread(struct run *run, const struct thread *thread);
struct lock *run_add_lock(struct run *run, const struct lock *lock);
struct held_lock *run_add_held_lock(struct run *run, const struct held_lock *held);
struct site *run_add_site(struct run *run, const struct site *site);
struct op *run_add_op(struct run *run, const char *name, const char *labels);

void run_set_fact(struct run *run, const char *key, const char *value);
const char *run_fact(const struct run *run, const char *key);

/* The sum of the threads' ledgers, and of the sites that have no thread. */
void run_ledger(const struct run *run, double ledger[STATE_COUNT]);
