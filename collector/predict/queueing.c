#include "predict/queueing.h"

#include "predict/blend.h"

#include <math.h>

/* From one thread's release or signal until the thread that it woke runs. */
static const double WAKE_UP_SECONDS = 15e-6;

/* Shares: of the CPU time, for a pool to compete for CPUs; of a phase, for a change to count. */
static const double NOTABLE_CPU = 0.02, SETTLED = 1e-4;

enum {
    MAX_ROUNDS = 100,
    CPU_TERMS = 2,
    LOCK_TERMS = MAX_QUEUES + 2,
};

/* Seconds of one thread of a pool, each including the one before. */
struct pool_time {
    double own, runnable, active;
};

/* A phase as it was recorded, or as it would be. */
struct state_of_phase {
    struct demand *pools;
    struct demand total;
    struct pool_time *times;
    double length;
};

struct solver {
    const struct demands *demands;
    const struct phase *phase;
    const bool *follows;
    bool crowded;
    struct state_of_phase before, after;
    struct blend *with_cpus, *with_locks; /* by pool index */
    struct blend together;
    double hand_over[MAX_QUEUES]; /* for each wait: the lock is free, its next holder not awake */
    double outside, waking;       /* parts of the phase in which no pool is active */
};

static void add_up(const struct solver *solver, struct state_of_phase *state)
{
    state->total = (struct demand){0};
    for (unsigned i = 0; i < solver->demands->pool_count; i++) {
        /* A follower's demands are a rate. */
        double factor = solver->follows[i] ? state->length / solver->before.length : 1;
        demand_add(&state->total, &state->pools[i], factor);
    }
}

static double own_time(const struct solver *solver, const struct demand *demand, unsigned pool)
{
    double working = seconds_busy(demand->seconds) - demand->seconds[ACTIVITY_RUNQUEUE];
    return working / solver->phase->width[pool] +
           demand->seconds[ACTIVITY_TIMER] / solver->phase->alive[pool];
}

/* A pool meets all of its own demand for a resource, and the others' while it is active. */
static double demand_met(const struct state_of_phase *state, unsigned pool, double own, double all)
{
    double present = state->length > 0 ? fmin(1, state->times[pool].active / state->length) : 1;
    return own + present * fmax(0, all - own);
}

static double cpus_allowed(const struct solver *solver)
{
    double cpus = solver->demands->usage->run->cpus;
    return cpus > 0 ? cpus : INFINITY;
}

/* With a CPU for each thread, time on the run queue is other programs' doing, and the blend then
 * keeps it in proportion to the pool's own. */
static bool is_crowded(const struct solver *solver)
{
    double threads = 0;
    for (unsigned i = 0; i < solver->demands->pool_count; i++)
        if (solver->before.pools[i].cpu > NOTABLE_CPU * solver->before.total.cpu)
            threads += solver->phase->width[i];
    return round(threads) > cpus_allowed(solver);
}

static double cpu_term(const struct solver *solver, const struct state_of_phase *state,
                       unsigned pool)
{
    if (!solver->crowded)
        return 0;
    return demand_met(state, pool, state->pools[pool].cpu, state->total.cpu) / cpus_allowed(solver);
}

static void cpu_terms(const struct solver *solver, const struct state_of_phase *state,
                      unsigned pool, double terms[CPU_TERMS])
{
    terms[0] = state->times[pool].own;
    terms[1] = cpu_term(solver, state, pool);
}

static double lock_time(const struct solver *solver, const struct demand *demand, unsigned lock)
{
    return demand->locks[lock].held + solver->hand_over[lock] * demand->locks[lock].waits;
}

static void lock_terms(const struct solver *solver, const struct state_of_phase *state,
                       unsigned pool, double terms[LOCK_TERMS])
{
    terms[MAX_QUEUES] = state->times[pool].runnable;
    /* While the CPUs are full, waiting for a lock only takes the place of waiting for them. */
    terms[MAX_QUEUES + 1] = cpu_term(solver, state, pool);
    const struct demand *recorded = &solver->before.pools[pool];
    for (unsigned i = 0; i < MAX_QUEUES; i++) {
        bool uses = recorded->locks[i].held > 0 || recorded->locks[i].waited > 0;
        terms[i] = uses ? demand_met(state, pool, lock_time(solver, &state->pools[pool], i),
                                     lock_time(solver, &state->total, i))
                        : 0;
    }
}

static double *pool_terms(const struct solver *solver, const struct state_of_phase *state)
{
    double *terms = g_new(double, solver->demands->pool_count);
    for (unsigned i = 0; i < solver->demands->pool_count; i++)
        terms[i] = solver->follows[i] ? 0 : state->times[i].active;
    return terms;
}

static void measure(struct solver *solver)
{
    struct state_of_phase *before = &solver->before;
    add_up(solver, before);
    solver->crowded = is_crowded(solver);
    for (unsigned i = 0; i < solver->demands->pool_count; i++) {
        const double *seconds = before->pools[i].seconds;
        struct pool_time *time = &before->times[i];
        time->own = own_time(solver, &before->pools[i], i);
        time->runnable = time->own + seconds[ACTIVITY_RUNQUEUE] / solver->phase->width[i];
        time->active = time->runnable + seconds[ACTIVITY_LOCK] / solver->phase->width[i];
    }
    for (unsigned i = 0; i < MAX_QUEUES; i++) {
        double free = fmax(0, before->length - before->total.locks[i].held);
        double waits = before->total.locks[i].waits;
        if (waits > 0)
            solver->hand_over[i] =
                fmin(WAKE_UP_SECONDS, fmin(free, before->total.locks[i].waited) / waits);
    }
}

/* The share of the working pools' waiting that was for something outside the run. */
static double outside_share(const struct solver *solver)
{
    double outside = 0, all = 0;
    for (unsigned i = 0; i < solver->demands->pool_count; i++) {
        const struct demand *demand = &solver->before.pools[i];
        double for_outside = fmax(demand->for_outside, demand->seconds[ACTIVITY_PEER]);
        double waiting = for_outside + demand->for_threads + demand->seconds[ACTIVITY_JOIN];
        if (solver->follows[i] || !(waiting > 0))
            continue;
        outside += demand->cpu * for_outside / waiting;
        all += demand->cpu;
    }
    return all > 0 ? outside / all : 1;
}

/* Time that the pools do not fill even end to end was spent outside or in waking up. What those
 * leave is threads of one pool taking turns, and stays in the blend to shrink with the work. */
static void explain_gap(struct solver *solver, const double *terms)
{
    double gap = solver->before.length, wake_ups = 0;
    for (unsigned i = 0; i < solver->demands->pool_count; i++) {
        gap -= terms[i];
        wake_ups += solver->before.pools[i].wake_ups / solver->phase->width[i];
    }
    solver->outside = fmax(0, gap) * outside_share(solver);
    solver->waking = fmin(fmax(0, gap) - solver->outside, wake_ups * WAKE_UP_SECONDS);
}

static void fit(struct solver *solver, double stiffness)
{
    const struct state_of_phase *before = &solver->before;
    for (unsigned i = 0; i < solver->demands->pool_count; i++) {
        double terms[LOCK_TERMS];
        cpu_terms(solver, before, i, terms);
        blend_init(&solver->with_cpus[i], terms, CPU_TERMS, before->times[i].runnable, stiffness);
        lock_terms(solver, before, i, terms);
        blend_init(&solver->with_locks[i], terms, LOCK_TERMS, before->times[i].active, stiffness);
    }
    g_autofree double *terms = pool_terms(solver, before);
    explain_gap(solver, terms);
    blend_init(&solver->together, terms, solver->demands->pool_count,
               before->length - solver->outside - solver->waking, stiffness);
}

/* Sampling can make a resource seem busy for longer than the phase lasted. */
static double floor_from(const struct solver *solver, double before, double after)
{
    return before > solver->before.length ? after * solver->before.length / before : after;
}

static double shortest_possible(const struct solver *solver)
{
    const struct demand *before = &solver->before.total, *after = &solver->after.total;
    double cpus = cpus_allowed(solver);
    double shortest = floor_from(solver, before->cpu / cpus, after->cpu / cpus);
    for (unsigned i = 0; i < MAX_QUEUES; i++)
        shortest = fmax(shortest, floor_from(solver, lock_time(solver, before, i),
                                             lock_time(solver, after, i)));
    return shortest;
}

static double outside_after(const struct solver *solver)
{
    double before = 0, after = 0;
    for (unsigned i = 0; i < solver->demands->pool_count; i++) {
        before += solver->before.pools[i].cpu * solver->before.pools[i].for_outside;
        after += solver->before.pools[i].cpu * solver->after.pools[i].for_outside;
    }
    return before > 0 ? solver->outside * after / before : solver->outside;
}

/* How much of the others' demand a pool meets depends on the answer, so this is repeated.
 * Returns the largest change that it made. */
static double improve(struct solver *solver)
{
    struct state_of_phase *after = &solver->after;
    add_up(solver, after);
    double moved = 0, length = after->length;
    for (unsigned i = 0; i < solver->demands->pool_count; i++) {
        double terms[LOCK_TERMS];
        cpu_terms(solver, after, i, terms);
        after->times[i].runnable = blend_time(&solver->with_cpus[i], terms);
        lock_terms(solver, after, i, terms);
        double active = blend_time(&solver->with_locks[i], terms);
        moved = fmax(moved, fabs(active - after->times[i].active));
        after->times[i].active = active;
    }
    g_autofree double *terms = pool_terms(solver, after);
    after->length = fmax(shortest_possible(solver), blend_time(&solver->together, terms) +
                                                        outside_after(solver) + solver->waking);
    return fmax(moved, fabs(after->length - length));
}

/* In a pool with more threads than CPUs, a lock's holder loses its CPU to the rest of the pool: for
 * less time if they compute less, whatever becomes of the holder's own work. */
static void rescale_preemption(struct solver *solver, unsigned pool)
{
    const struct demand *before = &solver->before.pools[pool];
    struct demand *after = &solver->after.pools[pool];
    if (round(solver->phase->width[pool]) <= cpus_allowed(solver) || !(before->cpu > 0))
        return;
    for (unsigned i = 0; i < MAX_QUEUES; i++)
        after->locks[i].held +=
            before->locks[i].preempted * after->cpu / before->cpu - after->locks[i].preempted;
}

static void solve(struct solver *solver)
{
    for (unsigned i = 0; i < solver->demands->pool_count; i++) {
        rescale_preemption(solver, i);
        solver->after.times[i] = solver->before.times[i];
        solver->after.times[i].own = own_time(solver, &solver->after.pools[i], i);
    }
    for (unsigned round = 0; round < MAX_ROUNDS; round++)
        if (improve(solver) < SETTLED * solver->before.length)
            break;
}

/* Shares a pool's lock waits among the locks as the blend weighs them. */
static void add_lock_waits(struct forecast *forecast, const struct solver *solver, unsigned pool,
                           double waiting)
{
    double terms[LOCK_TERMS], largest = 0, sum = 0;
    lock_terms(solver, &solver->after, pool, terms);
    for (unsigned i = 0; i < MAX_QUEUES; i++)
        largest = fmax(largest, terms[i]);
    if (!(largest > 0))
        return;
    for (unsigned i = 0; i < MAX_QUEUES; i++) {
        terms[i] = pow(terms[i] / largest, solver->with_locks[pool].power);
        sum += terms[i];
    }
    for (unsigned i = 0; i < solver->demands->lock_count; i++) {
        double waited = waiting * terms[i] / sum;
        forecast->load.lock_waited[solver->demands->locks[i]->index] += waited;
        forecast->shifts[pool].locks[i] += waited - solver->before.pools[pool].locks[i].waited;
    }
}

static void add_pool(struct forecast *forecast, const struct solver *solver, unsigned pool)
{
    const struct pool_time *was = &solver->before.times[pool], *is = &solver->after.times[pool];
    double width = solver->phase->width[pool];
    double *seconds = solver->after.pools[pool].seconds;
    seconds[ACTIVITY_RUNQUEUE] = width * fmax(0, is->runnable - is->own);
    seconds[ACTIVITY_LOCK] = width * fmax(0, is->active - is->runnable);
    double factor = solver->follows[pool] ? solver->after.length / solver->before.length : 1;
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        forecast->load.pool_seconds[pool][activity] += factor * seconds[activity];
    add_lock_waits(forecast, solver, pool, seconds[ACTIVITY_LOCK]);

    struct pool_shift *shift = &forecast->shifts[pool];
    shift->saved += width * (was->own - is->own);
    shift->runqueue +=
        seconds[ACTIVITY_RUNQUEUE] - solver->before.pools[pool].seconds[ACTIVITY_RUNQUEUE];
    shift->slack +=
        width * ((solver->after.length - is->active) - (solver->before.length - was->active));
}

/* The time of all but the one thread that spends the most: none if only one thread does it. */
static void add_crowding(struct forecast *forecast, const struct solver *solver)
{
    double most_allocator = 0, most_storage = 0;
    for (unsigned i = 0; i < solver->demands->pool_count; i++) {
        const struct demand *demand = &solver->after.pools[i];
        double width = solver->phase->width[i];
        most_allocator = fmax(most_allocator, demand->allocator / width);
        most_storage = fmax(most_storage, demand->seconds[ACTIVITY_STORAGE] / width);
    }
    const struct demand *total = &solver->after.total;
    forecast->crowded_allocator += fmax(0, total->allocator - most_allocator);
    if (total->seconds[ACTIVITY_STORAGE] > solver->after.length)
        forecast->crowded_storage += fmax(0, total->seconds[ACTIVITY_STORAGE] - most_storage);
}

static void add_solution(struct forecast *forecast, const struct solver *solver)
{
    const struct demands *demands = solver->demands;
    forecast->load.elapsed += solver->after.length;
    forecast->load.cpu += solver->after.total.cpu;
    forecast->outside += outside_after(solver);
    for (unsigned i = 0; i < demands->lock_count; i++)
        forecast->load.lock_held[demands->locks[i]->index] += solver->after.total.locks[i].held;
    for (unsigned i = 0; i < demands->pool_count; i++)
        add_pool(forecast, solver, i);
    add_crowding(forecast, solver);
}

void forecast_add_phase(struct forecast *forecast, const struct demands *demands,
                        const struct phase *phase, const double *cuts,
                        const struct assumptions *assumptions)
{
    unsigned count = demands->pool_count;
    g_autofree struct demand *recorded = demands_in_phase(demands, phase, NULL);
    g_autofree struct demand *changed = demands_in_phase(demands, phase, cuts);
    g_autofree struct pool_time *times = g_new0(struct pool_time, 2 * (size_t)count);
    g_autofree struct blend *blends = g_new0(struct blend, 2 * (size_t)count);
    double length = phase->end - phase->start;
    struct solver solver = {
        .demands = demands,
        .phase = phase,
        .follows = assumptions->follows,
        .before = {.pools = recorded, .times = times, .length = length},
        .after = {.pools = changed, .times = times + count, .length = length},
        .with_cpus = blends,
        .with_locks = blends + count,
    };
    measure(&solver);
    fit(&solver, assumptions->stiffness);
    solve(&solver);
    add_solution(forecast, &solver);
    for (unsigned i = 0; i < 2 * count; i++)
        blend_deinit(&blends[i]);
    blend_deinit(&solver.together);
}

void forecast_init(struct forecast *forecast, const struct usage *usage)
{
    *forecast = (struct forecast){.shifts = g_new0(struct pool_shift, usage->pools.all->len)};
    load_init(&forecast->load, usage);
}

void forecast_deinit(struct forecast *forecast)
{
    load_deinit(&forecast->load);
    g_free(forecast->shifts);
}
