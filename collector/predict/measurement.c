#include "predict/measurement.h"

#include "aggregate/allocator_use.h"
#include "base/each.h"
#include "base/format.h"
#include "base/map.h"
#include "base/share.h"
#include "classify/blame.h"
#include "classify/threads.h"
#include "predict/scenario.h"
#include "stats/series.h"
#include "stats/thresholds.h"

#include <math.h>

/* A run is slowed at least enough to see that it was, and at most what anyone would wait for. */
static const double LEAST_STRETCH = 2, MOST_STRETCH = 20;

/* The control may take this much less, or more, of the extra time than it was given. */
static const double STRETCH_TOLERANCE = 0.35;

/* A share of the run: a program that waits this long for the outside may be paced by it. */
static const double SOME_WAITING = 0.03;

static const double LEAST_SAMPLES = 10;

struct measured_wait {
    const char *pool, *function, *lock;
    uintptr_t state;
    double seconds[ARM_COUNT]; /* over all rounds, a run or a unit of work */
};

DEFINE_SET(measured_wait, struct measured_wait, state)

/* The dilator lengthens running, and the sleeps and storage that wrappers see. */
static bool can_be_slowed(const struct site *site)
{
    return !site->is_sampled && site_activity(site) != ACTIVITY_PEER;
}

static double in_unseen_lock(const struct site *site)
{
    if (site->state != STATE_ALLOCATOR)
        return site->state == STATE_LOCK && site->is_sampled ? site->seconds : 0;
    return allocator_is_in_own_lock(site->stack) ? site->seconds
                                                 : fmax(site->seconds - site->on_cpu, 0);
}

static void check_recording(struct measurement *measurement, const struct run *run,
                            const struct targets *targets, const double *cuts)
{
    double under = 0, running = 0, out_of_reach = 0, samples = 0, unseen = 0;
    double working = 0, working_after = 0;
    FOR_EACH (struct site, site, run->sites) {
        double blocked = fmax(site->seconds - site->on_cpu, 0);
        working += site_working(site);
        working_after += site_working(site) * targets_time_left(targets_of(targets, site), cuts);
        unseen += in_unseen_lock(site);
        if (!targets_of(targets, site))
            continue;
        under += site->seconds;
        running += site_running(site);
        out_of_reach += can_be_slowed(site) ? 0 : blocked;
        samples += site->samples;
    }
    measurement->running_share = under > 0 ? running / under : 1;
    if (samples < LEAST_SAMPLES)
        warnings_add(measurement->voids, WARNING_FEW_SAMPLES,
                     "A run has only %s there. Give the program more to do.",
                     format_counted(samples, "sample"));
    else if (out_of_reach > SHARE_NOTABLE * under)
        warnings_add(
            measurement->voids, WARNING_UNSEEN_WAITS,
            "%s of the time there is waiting for sockets, page faults or stdio, whose pace the "
            "experiment cannot change.",
            format_share(out_of_reach / under));
    /* Once the rest is faster, such a lock is found held that many times as often. */
    if (unseen * working > SHARE_NOTABLE * working_after * working_after)
        warnings_add(measurement->voids, WARNING_UNSEEN_WAITS,
                     "Threads waited %s for locks that no wrapper sees, such as stdio's or the "
                     "allocator's, and the experiment cannot change how long those are held.",
                     format_duration(unseen));
}

/* Threads that work side by side may spin for each other, and a server's batches grow with its
 * queue. Only one thread that works alone surely computes the same whatever is made faster. */
static bool has_fixed_computing(const struct run *run, const struct targets *targets)
{
    g_autoptr(GPtrArray) threads = threads_busiest_first(run);
    const struct thread *busiest = threads->len ? threads->pdata[0] : NULL;
    double all = 0, its_own = 0;
    FOR_EACH (struct site, site, run->sites) {
        double seconds = targets_of(targets, site) ? site->seconds : site_working(site);
        all += seconds;
        its_own += site->thread == busiest ? seconds : 0;
    }
    return !run->is_server && busiest && busiest->count <= 1 && its_own > SHARE_NEARLY_ALL * all;
}

struct measurement *measurement_create(const struct profile *recording,
                                       const struct prediction *prediction)
{
    struct targets targets = {.count = prediction->speedups->len, .with_peer_waits = true};
    double cuts[MAX_TARGETS] = {0}, deepest = 0;
    for (unsigned i = 0; i < targets.count; i++) {
        const struct speedup *speedup = &g_array_index(prediction->speedups, struct speedup, i);
        targets.functions[i] = speedup->function;
        cuts[i] = speedup->cut;
    }
    const struct run *run = recording->runs->pdata[0];
    FOR_EACH (struct site, site, run->sites)
        deepest = fmax(deepest, 1 - targets_time_left(targets_of(&targets, site), cuts));
    struct measurement *measurement = g_new0(struct measurement, 1);
    *measurement = (struct measurement){
        .stretch = CLAMP(1 / (1 - deepest), LEAST_STRETCH, MOST_STRETCH),
        .reach = fmin(1, (1 - 1 / MOST_STRETCH) / deepest),
        .has_fixed_computing = has_fixed_computing(run, &targets),
        .change = NAN,
        .low = NAN,
        .high = NAN,
        .slowed_share = NAN,
        .reappears = g_array_new(false, false, sizeof(struct reappearance)),
        .voids = warnings_create(),
        .wait_set = measured_wait_set_create(),
        .waits = g_ptr_array_new_with_free_func(g_free),
        .work = run->work,
    };
    for (enum arm arm = 0; arm < ARM_COUNT; arm++) {
        measurement->outcomes[arm] = series_create(0);
        measurement->corrected[arm] = series_create(0);
        measurement->outside_waits[arm] = series_create(0);
    }
    check_recording(measurement, run, &targets, cuts);
    return measurement;
}

void measurement_destroy(struct measurement *measurement)
{
    for (enum arm arm = 0; arm < ARM_COUNT; arm++) {
        g_array_unref(measurement->outcomes[arm]);
        g_array_unref(measurement->corrected[arm]);
        g_array_unref(measurement->outside_waits[arm]);
    }
    g_array_unref(measurement->reappears);
    g_ptr_array_unref(measurement->voids);
    g_hash_table_unref(measurement->wait_set);
    g_ptr_array_unref(measurement->waits);
    g_free(measurement);
}

static double outside_waiting(const struct run *run)
{
    struct pools pools;
    pools_init(&pools, run);
    const struct pool *busiest = NULL;
    FOR_EACH (const struct pool, pool, pools.all)
        if (!busiest || seconds_busy(pool->seconds) > seconds_busy(busiest->seconds))
            busiest = pool;
    double seconds =
        busiest
            ? (busiest->seconds[ACTIVITY_TIMER] + busiest->seconds[ACTIVITY_PEER]) / busiest->alive
            : 0;
    pools_deinit(&pools);
    return seconds;
}

static double units_of(const struct measurement *measurement, const struct run *run)
{
    return measurement->work > 0 && run->work > 0 ? run->work / measurement->work : 1;
}

/* A shared machine's speed can halve between launches, and pauses let its other users take the
 * caches. Computing that took longer for that was also given longer pauses. */
static double lost_to_the_machine(const struct measurement *measurement,
                                  const struct measured_launch *launch,
                                  const struct measured_launch *plain)
{
    if (launch->computing <= 0 || plain->computing <= 0)
        return 0;
    double at_plain_speed =
        plain->computing * units_of(measurement, launch->run) / units_of(measurement, plain->run);
    return fmin(launch->computing + launch->pauses, launch->run->elapsed) *
           (1 - at_plain_speed / launch->computing);
}

static void add_launch(struct measurement *measurement, enum arm arm,
                       const struct measured_launch launches[ARM_COUNT])
{
    const struct run *run = launches[arm].run;
    double units = units_of(measurement, run);
    double outcome = run->elapsed / units, outside = outside_waiting(run) / units;
    double corrected =
        outcome - lost_to_the_machine(measurement, &launches[arm], &launches[ARM_PLAIN]) / units;
    g_array_append_val(measurement->outcomes[arm], outcome);
    g_array_append_val(measurement->corrected[arm], corrected);
    g_array_append_val(measurement->outside_waits[arm], outside);
    FOR_EACH (struct site, site, run->sites) {
        enum activity activity = site_activity(site);
        if (!site->thread || (activity != ACTIVITY_LOCK && activity != ACTIVITY_THREAD))
            continue;
        struct measured_wait key = {.pool = site->thread->pool_name,
                                    .function = stack_blamed_function(site->stack),
                                    .lock = site->lock ? site->lock->name : NULL,
                                    .state = site->state};
        struct measured_wait *wait =
            set_find_or_add(measurement->wait_set, measurement->waits, &key, sizeof key);
        wait->seconds[arm] += fmax(site->seconds - site->on_cpu, 0) / units;
    }
}

void measurement_add_round(struct measurement *measurement,
                           const struct measured_launch launches[ARM_COUNT])
{
    for (enum arm arm = 0; arm < ARM_COUNT; arm++)
        add_launch(measurement, arm, launches);
    measurement->pairs++;
}

/* Code that loops until a clock has advanced computes less when it is slowed. That looks like a
 * faster machine, but in every round, and must not be corrected away. */
static double control_seconds(const struct measurement *measurement)
{
    const GArray *timed = measurement->outcomes[ARM_CONTROL],
                 *corrected = measurement->corrected[ARM_CONTROL];
    for (unsigned i = 0; measurement->has_fixed_computing && i < timed->len; i++)
        if (SERIES_AT(corrected, i) <= SERIES_AT(timed, i))
            return series_mean(corrected);
    return series_mean(timed);
}

/* A program that keeps pace with a clock or a load takes up the slowing in its waits. */
bool measurement_is_void(struct measurement *measurement)
{
    if (measurement->voids->len)
        return true;
    double plain = series_mean(measurement->outcomes[ARM_PLAIN]),
           control = control_seconds(measurement);
    measurement->slowed_share = (control / plain - 1) / (measurement->stretch - 1);
    /* The least: a short launch's waits can escape the watcher, and then pass for outside ones. */
    double waited = series_least(measurement->outside_waits[ARM_PLAIN]);
    bool lost_its_waits = waited > SOME_WAITING * plain &&
                          series_mean(measurement->outside_waits[ARM_CONTROL]) < waited / 2;
    if (measurement->slowed_share < 1 - STRETCH_TOLERANCE || lost_its_waits)
        warnings_add(measurement->voids, WARNING_PACED,
                     "Slowed %.3g times over, the program took %.2g times as long%s: a clock, an "
                     "outside load or a wait that no wrapper sees sets its pace. If it runs for a "
                     "fixed time, give --work-from.",
                     measurement->stretch, control / plain,
                     lost_its_waits ? " and stopped waiting" : "");
    else if (measurement->slowed_share > 1 + STRETCH_TOLERANCE)
        warnings_add(
            measurement->voids, WARNING_UNSEEN_WAITS,
            "Slowed %.3g times over, the program took %.2g times as long: its threads wait "
            "by spinning, or its work costs more when it is spread out.",
            measurement->stretch, control / plain);
    return measurement->voids->len;
}

static void list_reappearances(struct measurement *measurement, double saved)
{
    FOR_EACH (struct measured_wait, wait, measurement->waits) {
        struct reappearance grown = {
            (enum state)wait->state,
            wait->function,
            wait->pool,
            {.kind = wait->lock ? LIMIT_LOCK : LIMIT_UNKNOWN, .name = wait->lock},
            (wait->seconds[ARM_TREATMENT] - wait->seconds[ARM_CONTROL]) / measurement->stretch /
                measurement->pairs};
        if (grown.seconds > SHARE_NOTABLE * saved)
            g_array_append_val(measurement->reappears, grown);
    }
    reappearances_sort(measurement->reappears);
}

void measurement_conclude(struct measurement *measurement, const struct prediction *prediction,
                          double target_samples)
{
    if (!measurement->pairs)
        warnings_add(measurement->voids, WARNING_CUT_SHORT,
                     "No pair had finished when it was stopped. One takes up to %.3g times as long "
                     "as the program.",
                     1 + 2 * measurement->stretch);
    if (measurement_is_void(measurement))
        return;
    double plain = series_mean(measurement->outcomes[ARM_PLAIN]),
           control = control_seconds(measurement);

    /* What could not be slowed, such as wake-ups, is the same in both, and is put back in full. */
    double achieved = control / (measurement->stretch * plain);
    /* A control that fell short by computing less has most likely met a faster machine. */
    double likely = fmax(control, series_mean(measurement->corrected[ARM_CONTROL])) /
                    (measurement->stretch * plain);
    double scale = fmin(1, likely) / measurement->reach;
    GArray **seconds =
        measurement->has_fixed_computing ? measurement->corrected : measurement->outcomes;
    g_autoptr(GArray) before = series_logarithms(seconds[ARM_CONTROL]);
    g_autoptr(GArray) after = series_logarithms(seconds[ARM_TREATMENT]);
    double ratio = series_mean(after) - series_mean(before);
    measurement->change = fmax(-1, scale * expm1(ratio));
    list_reappearances(measurement, prediction->saved);
    if (measurement->pairs < 2)
        return;
    /* Every pair shares one estimate of how much of the running is the functions'. */
    double by_samples = 2 * fabs(measurement->change) * measurement->running_share *
                        sqrt((1 - prediction->cpu_share) / fmax(target_samples, 1));
    double left = scale * exp(ratio);
    double by_pairs = left * estimate_margin(series_difference(before, after, true), OUTCOME_ALPHA);
    double margin = hypot(by_pairs, by_samples);
    /* If the control was slower than it was made to be, the treatment may not have been. */
    double by_excess = left * fmax(achieved - 1, 0);
    double by_shortfall = measurement->change * (1 - fmin(1, achieved) / fmin(1, likely));
    measurement->low = fmax(-1, measurement->change - margin);
    measurement->high = measurement->change + hypot(margin, hypot(by_excess, by_shortfall));
}
