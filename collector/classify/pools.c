#include "classify/pools.h"

#include "base/each.h"
#include "base/name.h"
#include "classify/blame.h"

#include <math.h>
#include <string.h>

/* Threads that start alike may still be stages of a pipeline. They are told apart when each has
 * worked long enough to judge, and they have less than this share of their work in common. */
static const double ENOUGH_WORK_SECONDS = 0.08, LIKE_WORK = 0.25;

static const double UNTRACED_PER_COMPUTE = 0.25;

enum {
    MAX_STAGES = 16,
    MAX_NAMES = 128, /* threads may each have a name of their own */
};

struct member {
    const struct thread *thread;
    double seconds[ACTIVITY_COUNT];
    struct tally work;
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
    enum activity activity = site_activity(site);
    double running = activity_is_work(activity) ? 0 : site_running(site);
    seconds[activity] += share * (site->seconds - running);
    seconds[ACTIVITY_COMPUTE] += share * running;
}

static void member_destroy(void *data)
{
    struct member *member = data;
    tally_deinit(&member->work);
    g_free(member);
}

static void member_add_site(struct member *member, const struct site *site)
{
    /* The ledger has the exact figure for what these sites only sample. */
    if (site_activity(site) != ACTIVITY_COMPUTE)
        seconds_add_site(member->seconds, site, 1);
    const struct stack *own = stack_own_part(site->stack);
    if (own && own->frame->kind <= FRAME_UNNAMED)
        tally_add(&member->work, site_task(site), site_working(site));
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

static struct pool *choose_pool(struct pools *pools, GPtrArray *stages, const char *name,
                                const struct member *member)
{
    FOR_EACH (struct pool, pool, stages)
        if (pool_suits(pool, member) || stages->len == MAX_STAGES)
            return pool;
    struct pool *pool = g_new0(struct pool, 1);
    pool->name = name;
    pool->key.id = member->thread->pool;
    pool->key.program = member->thread->process ? member->thread->process->name : NULL;
    pool->index = pools->all->len;
    pool->threads = g_ptr_array_new();
    g_ptr_array_add(pools->all, pool);
    g_ptr_array_add(stages, pool);
    return pool;
}

static void pool_add(struct pool *pool, const struct member *member)
{
    g_ptr_array_add(pool->threads, (void *)member->thread);
    pool->unexplained += member->thread->ledger[STATE_OTHER];
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        pool->seconds[activity] += member->seconds[activity];
    g_autoptr(GArray) work = tally_largest(&member->work, G_MAXUINT);
    FOR_EACH_ITEM (const struct tally_entry, entry, work) {
        tally_add(&pool->work, entry->name, entry->seconds);
    }
}

static int compare_starts(const void *left, const void *right)
{
    const struct thread *a = ELEMENT(struct thread, left);
    const struct thread *b = ELEMENT(struct thread, right);
    return COMPARE(a->start, b->start);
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

static void name_apart(G_GNUC_UNUSED void *name, void *pools, G_GNUC_UNUSED void *unused)
{
    GPtrArray *stages = pools;
    if (stages->len > 1)
        FOR_EACH (struct pool, pool, stages) {
            pool->key.stage = tally_top(&pool->work);
            pool->name = name_printf("%s (%s)", pool->name, pool->key.stage);
        }
}

void pools_init(struct pools *pools, const struct run *run)
{
    pools->all = g_ptr_array_new_with_free_func(pool_destroy);
    pools->by_thread = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) members = members_create(run);
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (struct thread, thread, run->threads) {
        const struct member *member = g_hash_table_lookup(members, thread);
        const char *name = thread->pool_name ?: name_intern("unnamed");
        if (g_hash_table_size(by_name) >= MAX_NAMES && !g_hash_table_contains(by_name, name))
            name = name_intern("other");
        if (!g_hash_table_contains(by_name, name))
            g_hash_table_insert(by_name, (void *)name, g_ptr_array_new());
        struct pool *pool = choose_pool(pools, g_hash_table_lookup(by_name, name), name, member);
        pool_add(pool, member);
        g_hash_table_insert(pools->by_thread, thread, pool);
    }
    g_hash_table_foreach(by_name, name_apart, NULL);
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
