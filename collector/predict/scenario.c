#include "predict/scenario.h"

#include "base/each.h"
#include "predict/followers.h"

#include <math.h>

/* How far off a blend's power may be, either way. */
static const double STIFFNESS_DOUBT = 2;

/* Shares of the run, and of the saving, that are worth a mention. */
static const double NOTABLE_CHANGE = 0.05, NOTABLE_GROWTH = 0.05;

struct scenario *scenario_create(const struct usage *usage, const struct targets *targets)
{
    struct scenario *scenario = g_new(struct scenario, 1);
    demands_init(&scenario->demands, usage, targets);
    scenario->follows = followers_find(usage);
    scenario->awaited = followers_find_awaited(usage);
    return scenario;
}

void scenario_destroy(struct scenario *scenario)
{
    demands_deinit(&scenario->demands);
    g_free(scenario->follows);
    g_free(scenario->awaited);
    g_free(scenario);
}

static double forecast_run(struct forecast *forecast, const struct scenario *scenario,
                           const double *cuts, struct assumptions assumptions)
{
    const struct demands *demands = &scenario->demands;
    forecast_init(forecast, demands->usage);
    FOR_EACH (struct phase, phase, demands->phases)
        forecast_add_phase(forecast, demands, phase, cuts, &assumptions);
    return fmin(0, forecast->load.elapsed / demands->usage->run->elapsed - 1);
}

static double change_assuming(const struct scenario *scenario, const double *cuts,
                              struct assumptions assumptions)
{
    struct forecast forecast;
    double change = forecast_run(&forecast, scenario, cuts, assumptions);
    forecast_deinit(&forecast);
    return change;
}

static const struct pool *limiting_pool(const struct usage *usage, const struct limit *limit)
{
    FOR_EACH (struct pool, pool, usage->pools.all)
        if (limit->kind == LIMIT_THREAD && pool->name == limit->name)
            return pool;
    return NULL;
}

static bool is_active_throughout(const struct usage *usage, const struct pool *pool)
{
    return seconds_active(pool->seconds) / pool->width >=
           (1 - NOTABLE_CHANGE) * usage->run->elapsed;
}

/* A thread that is busy to the end, and that nobody waits for, may have a fixed amount to do or
 * may loop until it is stopped. The recording looks the same. */
static void doubt_limit(const struct scenario *scenario, const double *cuts, struct result *result)
{
    const struct usage *usage = scenario->demands.usage;
    const struct pool *pool = limiting_pool(usage, &result->limit);
    if (!pool || scenario->awaited[pool->index] || result->forecast.shifts[pool->index].saved > 0 ||
        !is_active_throughout(usage, pool))
        return;
    FOR_EACH (struct pool, other, usage->pools.all)
        if (result->forecast.shifts[other->index].saved > 0 && !is_active_throughout(usage, other))
            return; /* it may have been waited for after all */
    g_autofree bool *follows = g_memdup2(scenario->follows, usage->pools.all->len * sizeof(bool));
    follows[pool->index] = true;
    double change = change_assuming(scenario, cuts, (struct assumptions){1, follows});
    if (change < result->low - NOTABLE_CHANGE) {
        result->low = change;
        result->doubtful = pool;
    }
}

struct result scenario_try(const struct scenario *scenario, const double *cuts)
{
    struct result result = {0};
    const bool *follows = scenario->follows;
    result.change =
        forecast_run(&result.forecast, scenario, cuts, (struct assumptions){1, follows});
    result.limit = load_limit(&result.forecast.load, scenario->demands.usage);
    double stiff = change_assuming(scenario, cuts, (struct assumptions){STIFFNESS_DOUBT, follows});
    double soft =
        change_assuming(scenario, cuts, (struct assumptions){1 / STIFFNESS_DOUBT, follows});
    result.low = fmin(result.change, fmin(stiff, soft));
    result.high = fmax(result.change, fmax(stiff, soft));
    doubt_limit(scenario, cuts, &result);
    return result;
}

static struct reappearance in_lock(const struct usage *usage, const struct pool *pool,
                                   const struct lock_use *use)
{
    struct reappearance in = {.state = STATE_LOCK,
                              .awaited = {.kind = LIMIT_LOCK, .name = use->lock->name}};
    FOR_EACH (struct wait, wait, usage->waits.all)
        if (!in.function && wait->waiter == pool && wait->activity == ACTIVITY_LOCK &&
            wait->object == use->lock->name)
            in.function = wait->function;
    return in;
}

/* A pool with time to spare waits for the new limit, most likely where it has done so before. */
static struct reappearance in_slack(const struct usage *usage, const struct pool *pool,
                                    const struct limit *limit)
{
    struct reappearance in = {.state = STATE_WAIT, .awaited = *limit};
    const struct wait *known = NULL;
    FOR_EACH (struct wait, wait, usage->waits.all) {
        if (wait->waiter != pool || wait->activity == ACTIVITY_LOCK)
            continue;
        if (!known || (wait->waker && wait->waker->name == limit->name &&
                       !(known->waker && known->waker->name == limit->name)))
            known = wait;
    }
    if (known) {
        in.function = known->function;
        in.state = known->state;
    }
    if (limit->kind == LIMIT_THREAD && limit->name == pool->name)
        in.awaited = (struct limit){.kind = LIMIT_UNKNOWN};
    return in;
}

static void add_growth(GArray *reappears, struct reappearance where, const struct pool *pool,
                       double seconds, double least)
{
    where.pool = pool->name;
    where.seconds = seconds;
    if (seconds > least)
        g_array_append_val(reappears, where);
}

static int compare_reappearances(const void *left, const void *right)
{
    const struct reappearance *a = left, *b = right;
    return COMPARE(b->seconds, a->seconds);
}

void reappearances_sort(GArray *reappears)
{
    g_array_sort(reappears, compare_reappearances);
}

void scenario_list_reappearances(const struct scenario *scenario, const struct result *result,
                                 GArray *reappears)
{
    const struct demands *demands = &scenario->demands;
    const struct usage *usage = demands->usage;
    double least = 0;
    for (unsigned i = 0; i < demands->pool_count; i++)
        least += NOTABLE_GROWTH * result->forecast.shifts[i].saved;
    struct reappearance in_runqueue = {.state = STATE_RUNQUEUE,
                                       .awaited = load_of_cpus(&result->forecast.load, usage)};
    FOR_EACH (struct pool, pool, usage->pools.all) {
        const struct pool_shift *shift = &result->forecast.shifts[pool->index];
        if (!(shift->saved > least))
            continue;
        add_growth(reappears, in_runqueue, pool, shift->runqueue, least);
        for (unsigned i = 0; i < demands->lock_count; i++)
            add_growth(reappears, in_lock(usage, pool, demands->locks[i]), pool, shift->locks[i],
                       least);
        add_growth(reappears, in_slack(usage, pool, &result->limit), pool, shift->slack, least);
    }
    reappearances_sort(reappears);
}
