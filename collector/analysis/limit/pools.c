#include "analysis/limit/pools.h"

#include "analysis/plumbing.h"
#include "base/each.h"
#include "base/name.h"

#include <math.h>
#include <string.h>

/* Threads that start alike may still be stages of a pipeline. They are told apart when each has
 * worked long enough to judge, and they have less than this share of their work in common. */
static const double ENOUGH_WORK_SECONDS = 0.08, LIKE_WORK = 0.25;

static const double UNTRACED_PER_COMPUTE = 0.25;

enum {
    MAX_POOLS_OF_A_ROLE = 16,
    MAX_ROLES = 128, /* threads may each have a name of their own */
};

struct member {
    const struct thread *thread;
    double seconds[ACTIVITY_COUNT];
    struct tally work;
    const struct site *heaviest;
};

double seconds_busy(const double seconds[ACTIVITY_COUNT])
{
    return seconds[ACTIVITY_COMPUTE] + seconds[ACTIVITY_STORAGE] + seconds[ACTIVITY_UNTRACED] +
           seconds[ACTIVITY_RUNQUEUE];
}

double seconds_active(const double seconds[ACTIVITY_COUNT])
{
    return seconds_busy(seconds) + seconds[ACTIVITY_LOCK];
}

void seconds_settle_untraced(double seconds[ACTIVITY_COUNT])
{
    double excess = seconds[ACTIVITY_UNTRACED] - UNTRACED_PER_COMPUTE * seconds[ACTIVITY_COMPUTE];
    seconds[ACTIVITY_UNTRACED] -= fmax(0, excess);
    seconds[ACTIVITY_PEER] += fmax(0, excess);
}

void seconds_add_site(double seconds[ACTIVITY_COUNT], const struct site *site, double share)
{
    enum activity activity = activity_of(site);
    double running = activity_is_work(activity) ? 0 : activity_cpu_seconds(site);
    seconds[activity] += share * (site->weight - running);
    seconds[ACTIVITY_COMPUTE] += share * running;
}

static void member_destroy(void *data)
{
    struct member *member = data;
    tally_deinit(&member->work);
    g_free(member);
}

static bool is_marker(const char *function)
{
    return function[0] == '[';
}

static void member_add_site(struct member *member, const struct site *site)
{
    /* The ledger has the exact figure for what these sites only sample. */
    if (activity_of(site) != ACTIVITY_COMPUTE)
        seconds_add_site(member->seconds, site, 1);
    const char *function = stack_function(site->stack);
    if (!function || is_marker(function))
        return;
    tally_add(&member->work, site_doing(site),
              activity_is_work(activity_of(site)) ? site->weight : activity_cpu_seconds(site));
    if (!member->heaviest || site->weight > member->heaviest->weight)
        member->heaviest = site;
}

static GHashTable *members_create(const struct run *run)
{
    GHashTable *members = g_hash_table_new_full(NULL, NULL, NULL, member_destroy);
    FOR_EACH (struct thread, thread, run->threads) {
        struct member *member = g_new0(struct member, 1);
        member->thread = thread;
        member->seconds[ACTIVITY_COMPUTE] =
            thread->ledger[STATE_CPU] + thread->ledger[STATE_ALLOCATOR];
        g_hash_table_insert(members, thread, member);
    }
    FOR_EACH (struct site, site, run->sites) {
        struct member *member = g_hash_table_lookup(members, site->thread);
        if (member)
            member_add_site(member, site);
    }
    FOR_EACH (struct thread, thread, run->threads) {
        struct member *member = g_hash_table_lookup(members, thread);
        seconds_settle_untraced(member->seconds);
    }
    return members;
}

static const char *entry_function(const struct member *member)
{
    const char *outermost = NULL;
    for (const struct stack *stack = member->heaviest ? member->heaviest->stack : NULL; stack;
         stack = stack->caller)
        if (!stack->frame->runtime)
            outermost = stack->frame->function;
    return outermost && !is_marker(outermost) ? outermost : NULL;
}

/* "worker-12" gives "worker". */
static const char *without_number(const char *name)
{
    size_t length = strlen(name);
    while (length > 0 && (g_ascii_isdigit(name[length - 1]) || strchr(" -_#:./", name[length - 1])))
        length--;
    return length ? name_intern_length(name, length) : name;
}

static const char *role_of(const struct member *member, bool many_programs)
{
    const struct thread *thread = member->thread;
    const char *program = thread->process && thread->process->name ? thread->process->name : "";
    if (thread->process && thread->tid == thread->process->pid)
        return name_intern(many_programs ? program : "main");
    /* A thread that was given no name has its program's, cut short by the kernel. */
    bool named = thread->name && !g_str_has_prefix(program, thread->name);
    const char *role = named ? without_number(thread->name) : entry_function(member);
    if (!role)
        role = name_intern("unnamed");
    return many_programs ? name_printf("%s/%s", program, role) : role;
}

static bool has_many_programs(const struct run *run)
{
    const struct process *first = run->processes->len ? run->processes->pdata[0] : NULL;
    FOR_EACH (struct process, process, run->processes)
        if (first && process->name != first->name)
            return true;
    return false;
}

static void pool_destroy(void *data)
{
    struct pool *pool = data;
    g_ptr_array_unref(pool->threads);
    tally_deinit(&pool->work);
    g_free(pool);
}

static bool pool_suits(const struct pool *pool, const struct member *member)
{
    return fmin(pool->work.total, member->work.total) < ENOUGH_WORK_SECONDS ||
           tally_overlap(&member->work, &pool->work) >= LIKE_WORK;
}

static struct pool *choose_pool(struct pools *pools, GPtrArray *of_role, const char *role,
                                const struct member *member)
{
    FOR_EACH (struct pool, pool, of_role)
        if (pool_suits(pool, member) || of_role->len == MAX_POOLS_OF_A_ROLE)
            return pool;
    struct pool *pool = g_new0(struct pool, 1);
    pool->name = role;
    pool->index = pools->all->len;
    pool->threads = g_ptr_array_new();
    g_ptr_array_add(pools->all, pool);
    g_ptr_array_add(of_role, pool);
    return pool;
}

static void pool_add(struct pool *pool, const struct member *member)
{
    g_ptr_array_add(pool->threads, (void *)member->thread);
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        pool->seconds[activity] += member->seconds[activity];
    g_autoptr(GArray) work = tally_largest(&member->work, G_MAXUINT);
    for (unsigned i = 0; i < work->len; i++) {
        const struct tally_entry *entry = &g_array_index(work, struct tally_entry, i);
        tally_add(&pool->work, entry->name, entry->seconds);
    }
}

static int compare_starts(const void *left, const void *right)
{
    const struct thread *a = *(const struct thread *const *)left;
    const struct thread *b = *(const struct thread *const *)right;
    return (a->start > b->start) - (a->start < b->start);
}

double pool_threads_alive(const struct pool *pool, double from, double to)
{
    double lives = 0, covered = 0, covered_to = from;
    FOR_EACH (struct thread, thread, pool->threads) {
        double start = fmax(thread->start, from), end = fmin(thread->end, to);
        if (end <= start)
            continue;
        lives += thread->lifetime * (end - start) / (thread->end - thread->start);
        covered += fmax(0, end - fmax(start, covered_to));
        covered_to = fmax(covered_to, end);
    }
    return covered > 0 ? fmax(1, lives / covered) : 1;
}

double pool_width(double alive, const double seconds[ACTIVITY_COUNT], double most_active)
{
    double all = 0;
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        all += seconds[activity];
    /* A parent that only waits for its children is in their pool, but adds nothing to it. */
    double width = all > 0 ? fmax(1, alive * (1 - seconds[ACTIVITY_JOIN] / all)) : alive;
    return most_active > 0 ? fmin(width, seconds_active(seconds) / most_active) : width;
}

static void pool_measure_width(struct pool *pool, GHashTable *members)
{
    g_ptr_array_sort(pool->threads, compare_starts);
    double alive = pool_threads_alive(pool, 0, INFINITY), most_active = 0;
    FOR_EACH (struct thread, thread, pool->threads) {
        const struct member *member = g_hash_table_lookup(members, thread);
        most_active = fmax(most_active, thread->count > 1 ? 0 : seconds_active(member->seconds));
    }
    pool->alive = round(alive);
    pool->width = pool_width(alive, pool->seconds, most_active);
}

static void name_apart(G_GNUC_UNUSED void *role, void *pools_of_role, G_GNUC_UNUSED void *unused)
{
    GPtrArray *of_role = pools_of_role;
    if (of_role->len > 1)
        FOR_EACH (struct pool, pool, of_role)
            pool->name = name_printf("%s (%s)", pool->name, tally_top(&pool->work));
}

void pools_init(struct pools *pools, const struct run *run)
{
    pools->all = g_ptr_array_new_with_free_func(pool_destroy);
    pools->by_thread = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) members = members_create(run);
    g_autoptr(GHashTable) roles =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    bool many_programs = has_many_programs(run);
    FOR_EACH (struct thread, thread, run->threads) {
        const struct member *member = g_hash_table_lookup(members, thread);
        const char *role = role_of(member, many_programs);
        if (g_hash_table_size(roles) >= MAX_ROLES && !g_hash_table_contains(roles, role))
            role = name_intern("other");
        if (!g_hash_table_contains(roles, role))
            g_hash_table_insert(roles, (void *)role, g_ptr_array_new());
        struct pool *pool = choose_pool(pools, g_hash_table_lookup(roles, role), role, member);
        pool_add(pool, member);
        g_hash_table_insert(pools->by_thread, thread, pool);
    }
    g_hash_table_foreach(roles, name_apart, NULL);
    FOR_EACH (struct pool, pool, pools->all)
        pool_measure_width(pool, members);
}

void pools_deinit(struct pools *pools)
{
    g_ptr_array_unref(pools->all);
    g_hash_table_unref(pools->by_thread);
}

struct pool *pools_find(const struct pools *pools, const struct thread *thread)
{
    return g_hash_table_lookup(pools->by_thread, thread);
}
