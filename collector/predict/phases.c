#include "predict/phases.h"

#include "base/each.h"
#include "base/map.h"
#include "model/ledger.h"

#include <math.h>

enum {
    MAX_WINDOWS = 256,
    MAX_PHASES = 48,
    MAX_TASKS = 32,
};

/* The grain of events. */
static const double SHORTEST_WINDOW_SECONDS = 0.01;

/* The deviance between two spans from which they differ by more than sampling does. */
static const double SIGNIFICANT = 20;

/* Spans are alike if they have this share of their work a second in common. */
static const double ALIKE = 0.6;

/* The work a second of a pool that is hardly ever waiting. */
static const double FLAT_OUT = 0.8;

/* What one pool does in one function. */
struct task {
    const struct pool *pool;
    const char *function;
    double seconds;
    unsigned rank;
};

struct span {
    double start, end;
    double seconds[MAX_TASKS];
};

struct cutter {
    const struct usage *usage;
    GHashTable *tasks;
    GPtrArray *ranked; /* owns them */
    const struct pool *pool_of_rank[MAX_TASKS];
    GArray *spans;
};

DEFINE_SET(task, struct task, function)

static int compare_tasks(const void *left, const void *right)
{
    const struct task *a = ELEMENT(struct task, left);
    const struct task *b = ELEMENT(struct task, right);
    return COMPARE(b->seconds, a->seconds);
}

/* Its pool is NULL if the site is no work. */
static struct task task_of(const struct cutter *cutter, const struct site *site)
{
    if (!site_is_mostly_work(site))
        return (struct task){0};
    return (struct task){.pool = pools_find(&cutter->usage->pools, site->thread),
                         .function = stack_function(site->stack)};
}

static void rank_tasks(struct cutter *cutter)
{
    GPtrArray *ranked = cutter->ranked;
    FOR_EACH (struct site, site, cutter->usage->run->sites) {
        struct task key = task_of(cutter, site);
        if (!key.pool)
            continue;
        struct task *task = set_find_or_add(cutter->tasks, ranked, &key, sizeof key);
        task->seconds += site->seconds;
    }
    g_ptr_array_sort(ranked, compare_tasks);
    for (unsigned rank = 0; rank < ranked->len; rank++) {
        struct task *task = ranked->pdata[rank];
        task->rank = rank;
        if (rank < MAX_TASKS)
            cutter->pool_of_rank[rank] = task->pool;
    }
}

static struct span *span_at(const struct cutter *cutter, unsigned index)
{
    return &g_array_index(cutter->spans, struct span, index);
}

static void add_event(const struct cutter *cutter, const struct event *event, double window)
{
    struct task key = task_of(cutter, event->site);
    const struct task *task = g_hash_table_lookup(cutter->tasks, &key);
    if (!task || task->rank >= MAX_TASKS)
        return;
    double end = event->start + event->seconds;
    for (unsigned i = (unsigned)fmin(fmax(0, event->start / window), MAX_WINDOWS);
         i < cutter->spans->len && span_at(cutter, i)->start < end; i++) {
        struct span *span = span_at(cutter, i);
        span->seconds[task->rank] +=
            fmax(0, fmin(end, span->end) - fmax(event->start, span->start));
    }
}

static void fill_windows(const struct cutter *cutter)
{
    const struct run *run = cutter->usage->run;
    unsigned count = (unsigned)CLAMP(run->elapsed / SHORTEST_WINDOW_SECONDS, 1, MAX_WINDOWS);
    double window = run->elapsed / count;
    for (unsigned i = 0; i < count; i++) {
        struct span span = {.start = i * window, .end = (i + 1) * window};
        g_array_append_val(cutter->spans, span);
    }
    for (unsigned i = 0; i < run->events->len; i++)
        add_event(cutter, &g_array_index(run->events, struct event, i), window);
}

static double span_length(const struct span *span)
{
    return span->end - span->start;
}

static double log_likelihood(double seconds, double length)
{
    return seconds > 0 ? seconds * log(seconds / length) : 0;
}

/* How much better two Poisson rates for each task fit than one. */
static double deviance(const struct span *a, const struct span *b, double sample_period)
{
    double gain = 0;
    for (unsigned i = 0; i < MAX_TASKS; i++)
        gain += log_likelihood(a->seconds[i], span_length(a)) +
                log_likelihood(b->seconds[i], span_length(b)) -
                log_likelihood(a->seconds[i] + b->seconds[i], b->end - a->start);
    return 2 * gain / sample_period;
}

/* Whether `pool`, or for NULL all of them, works alike in two spans and at `least_rate` in one. */
static bool works_alike(const struct cutter *cutter, const struct span *a, const struct span *b,
                        const struct pool *pool, double least_rate)
{
    double rate_a = 0, rate_b = 0, common = 0;
    for (unsigned i = 0; i < MAX_TASKS; i++) {
        if (pool && cutter->pool_of_rank[i] != pool)
            continue;
        rate_a += a->seconds[i] / span_length(a);
        rate_b += b->seconds[i] / span_length(b);
        common += fmin(a->seconds[i] / span_length(a), b->seconds[i] / span_length(b));
    }
    double rate = fmax(rate_a, rate_b);
    return rate >= least_rate && common >= ALIKE * rate;
}

/* A pool that runs straight through a moment did not wait for the others to get there. */
static bool is_boundary(const struct cutter *cutter, const struct span *a, const struct span *b)
{
    for (unsigned i = 0; i < MAX_TASKS && cutter->pool_of_rank[i]; i++)
        if (works_alike(cutter, a, b, cutter->pool_of_rank[i], FLAT_OUT))
            return false;
    return !works_alike(cutter, a, b, NULL, 0);
}

static void merge_with_next(const struct cutter *cutter, unsigned index)
{
    struct span *span = span_at(cutter, index), *next = span + 1;
    span->end = next->end;
    for (unsigned i = 0; i < MAX_TASKS; i++)
        span->seconds[i] += next->seconds[i];
    g_array_remove_index(cutter->spans, index + 1);
}

static void merge_until_significant(const struct cutter *cutter)
{
    while (cutter->spans->len > 1) {
        unsigned closest = 0;
        double least = INFINITY;
        for (unsigned i = 0; i + 1 < cutter->spans->len; i++) {
            double distance = deviance(span_at(cutter, i), span_at(cutter, i + 1),
                                       run_sample_period(cutter->usage->run));
            if (distance < least) {
                least = distance;
                closest = i;
            }
        }
        if (least >= SIGNIFICANT && cutter->spans->len <= MAX_PHASES)
            return;
        merge_with_next(cutter, closest);
    }
}

static void add_cuts(GArray *cuts, const struct usage *usage)
{
    g_autoptr(GHashTable) tasks = task_set_create();
    g_autoptr(GPtrArray) ranked = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(struct span));
    struct cutter cutter = {.usage = usage, .tasks = tasks, .ranked = ranked, .spans = spans};
    rank_tasks(&cutter);
    fill_windows(&cutter);
    merge_until_significant(&cutter);
    for (unsigned i = 1; i < spans->len; i++)
        if (is_boundary(&cutter, span_at(&cutter, i - 1), span_at(&cutter, i)))
            g_array_append_val(cuts, span_at(&cutter, i)->start);
}

GArray *phases_find(const struct usage *usage)
{
    const struct run *run = usage->run;
    GArray *cuts = g_array_new(false, true, sizeof(double));
    g_array_set_size(cuts, 1);
    if (run->events->len > 0 && !(run->events_from > 0) && run->elapsed > 0)
        add_cuts(cuts, usage);
    return g_array_append_val(cuts, run->elapsed);
}
