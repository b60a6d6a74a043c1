#include "compare/change_test.h"

#include "base/each.h"
#include "classify/activity.h"
#include "compare/common_factor.h"
#include "stats/series.h"
#include "stats/student.h"

#include <math.h>

static const struct {
    double paired, unpaired;
} least_shares[ACTIVITY_COUNT] = {
    [ACTIVITY_COMPUTE] = {LEAST_COMPUTE},   [ACTIVITY_STORAGE] = {LEAST_WAIT},
    [ACTIVITY_UNTRACED] = {LEAST_UNTRACED}, [ACTIVITY_RUNQUEUE] = {LEAST_RUNQUEUE},
    [ACTIVITY_LOCK] = {LEAST_LOCK},         [ACTIVITY_THREAD] = {LEAST_WAIT},
    [ACTIVITY_JOIN] = {LEAST_WAIT},         [ACTIVITY_TIMER] = {LEAST_WAIT},
    [ACTIVITY_PEER] = {LEAST_WAIT},
};

/* Some entries' weight, run by run. */
struct measure {
    GArray *series[SIDE_COUNT];
    double mean[SIDE_COUNT];
    double sampling_error; /* of the difference of the means */
};

typedef struct measure Measure;

static void measure_deinit(struct measure *measure)
{
    FOR_EACH_SIDE (side)
        g_clear_pointer(&measure->series[side], g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Measure, measure_deinit)

void change_test_init(struct change_test *test, const struct aggregate *aggregate, bool paired,
                      double interference)
{
    *test = (struct change_test){
        .aggregate = aggregate,
        .paired = paired,
        .interference = interference,
        .tested = true,
        .seen_once = MIN(aggregate->runs[SIDE_A], aggregate->runs[SIDE_B]) < 2,
        .steady = g_hash_table_new(NULL, NULL),
    };
    g_autoptr(GPtrArray) sampled = g_ptr_array_new();
    FOR_EACH (struct entry, entry, aggregate->entries) {
        test->tested &= !isnan(entry->amount[SIDE_A].samples + entry->amount[SIDE_B].samples);
        if (entry->state == STATE_CPU)
            g_ptr_array_add(sampled, entry);
    }
    FOR_EACH_SIDE (side) {
        struct amount cpu = entries_amount(sampled, side);
        test->period[side] = cpu.samples > 0 ? cpu.weight / cpu.samples : NAN;
        test->cpu_series[side] = aggregate_series(aggregate, sampled, side);
        test->steady_series[side] = series_create(aggregate->runs[side]);
    }
    FOR_EACH_SIDE (side)
        if (isnan(test->period[side]))
            test->period[side] = test->period[!side];
}

void change_test_deinit(struct change_test *test)
{
    g_hash_table_unref(test->steady);
    FOR_EACH_SIDE (side) {
        g_array_unref(test->cpu_series[side]);
        g_array_unref(test->steady_series[side]);
    }
}

void change_test_set_alpha(struct change_test *test, double alpha, unsigned count)
{
    test->alpha = alpha / MAX(count, 1);
    test->normal_critical = student_critical(test->alpha, INFINITY);
}

double change_test_least(const struct change_test *test, const struct entry *like)
{
    enum activity activity = state_info(like->state)->activity;
    const struct aggregate *aggregate = test->aggregate;
    double whole = fmax(aggregate->active[SIDE_A], aggregate->active[SIDE_B]);
    if (like->state != STATE_CPU)
        whole = fmax(whole, fmax(aggregate->elapsed[SIDE_A], aggregate->elapsed[SIDE_B]));
    if (!test->tested)
        return whole * LEAST_UNTESTED;
    if (!test->seen_once && test->paired)
        return whole * least_shares[activity].paired;
    double divisor = fmin(aggregate->divisor[SIDE_A], aggregate->divisor[SIDE_B]);
    double seconds = test->seen_once && like->state != STATE_CPU && aggregate->elapsed[SIDE_A] > 0
                         ? LEAST_SECONDS_ONCE / divisor
                         : 0;
    return fmax(whole * least_shares[activity].unpaired, seconds);
}

/* The error of b - a if both counted samples of one true weight. NAN if nothing was sampled. */
static double counting_error(double a, double period_a, double b, double period_b)
{
    double pooled = (a / period_a + b / period_b) / (1 / period_a + 1 / period_b);
    return sqrt(pooled * (period_a + period_b));
}

/* Of the part that wrappers or the CPU sampler saw. */
static double period_of(const struct amount *amount)
{
    return (amount->weight - amount->unwrapped) /
           fmax(amount->samples - amount->unwrapped_samples, 1);
}

static double unwrapped_error(const struct amount *a, const struct amount *b)
{
    double period_a = a->unwrapped / fmax(a->unwrapped_samples, 1),
           period_b = b->unwrapped / fmax(b->unwrapped_samples, 1);
    return fmax(
        0, counting_error(a->unwrapped, period_a ?: period_b, b->unwrapped, period_b ?: period_a));
}

static double sampling_error(const struct change_test *test, enum state state,
                             const struct amount *a, const struct amount *b)
{
    double own_a = period_of(a), own_b = period_of(b);
    double period_a = test->period[SIDE_A], period_b = test->period[SIDE_B];
    /* The allocator's samples also carry its time off the CPU, and so weigh more than others. */
    if (state == STATE_ALLOCATOR) {
        period_a = fmax(period_a, own_a) ?: own_b;
        period_b = fmax(period_b, own_b) ?: own_a;
    }
    double sampled = counting_error(a->sampled, period_a, b->sampled, period_b);
    if (state_info(state)->source == SOURCE_SAMPLED)
        return isnan(sampled) ? INFINITY : sampled;
    return sqrt(pow(fmax(sampled, 0), 2) + pow(unwrapped_error(a, b), 2) +
                (a->calls_estimated ? a->weight * own_a : 0) +
                (b->calls_estimated ? b->weight * own_b : 0));
}

static void measure_init(struct measure *measure, const struct change_test *test,
                         const GPtrArray *entries)
{
    struct amount a = entries_amount(entries, SIDE_A), b = entries_amount(entries, SIDE_B);
    const struct entry *first = entries->pdata[0];
    *measure = (struct measure){
        .series = {aggregate_series(test->aggregate, entries, SIDE_A),
                   aggregate_series(test->aggregate, entries, SIDE_B)},
        .mean = {a.weight, b.weight},
        .sampling_error = sampling_error(test, first->state, &a, &b),
    };
}

/* The narrower of two margins. With few runs: even the closest runs of A and B must differ by the
 * floor. With more: Student's t on the spread between runs. */
static double margin_of(const struct change_test *test, const struct measure *measure, double floor)
{
    enum side low = measure->mean[SIDE_A] < measure->mean[SIDE_B] ? SIDE_A : SIDE_B, high = !low;
    double lesser = measure->mean[low], sampling = test->normal_critical * measure->sampling_error;
    double by_floor = hypot(sampling, (floor - 1) * lesser) +
                      (series_greatest(measure->series[low]) - lesser) +
                      (measure->mean[high] - series_least(measure->series[high]));
    if (test->seen_once)
        return by_floor;
    struct estimate difference =
        series_difference(measure->series[SIDE_A], measure->series[SIDE_B], test->paired);
    double from_sampling = fmin(pow(measure->sampling_error / difference.error, 2), 1);
    difference.dof += measure->sampling_error > 0 ? SAMPLING_DOF * from_sampling : 0;
    double by_spread = fmax(estimate_margin(difference, test->alpha), sampling);
    if (!test->paired)
        by_spread = hypot(by_spread, (pow(floor, BATCH_FLOOR_POWER) - 1) * lesser);
    return fmin(by_floor, by_spread);
}

static struct test_result decide(const struct change_test *test, const struct measure *measure,
                                 double floor, double least)
{
    double a = measure->mean[SIDE_A], b = measure->mean[SIDE_B], size = fabs(b - a);
    if (!test->tested)
        return (struct test_result){size >= least && size > (FLOOR_UNTESTED - 1) * fmin(a, b),
                                    b - a, NAN};
    double margin = margin_of(test, measure, floor);
    return (struct test_result){size >= least && size > margin, b - a, margin};
}

struct test_result change_test_with_floor(const struct change_test *test, const GPtrArray *entries,
                                          double floor)
{
    g_auto(Measure) measure = {0};
    measure_init(&measure, test, entries);
    return decide(test, &measure, floor, change_test_least(test, entries->pdata[0]));
}

void change_test_set_baseline(struct change_test *test, const GPtrArray *hotspots)
{
    g_autoptr(GPtrArray) steady = common_factor_followers(hotspots, FLOOR_CPU_RELATIVE);
    FOR_EACH (struct entry, entry, steady)
        g_hash_table_add(test->steady, entry);
    FOR_EACH_SIDE (side) {
        g_array_unref(test->steady_series[side]);
        test->steady_series[side] = aggregate_series(test->aggregate, steady, side);
    }
}

/* Sets `rest` to `whole` without these entries, and says whether that leaves enough samples. */
static bool measure_rest(struct measure *rest, const struct change_test *test, GArray *const *whole,
                         const GPtrArray *entries)
{
    double variance = 0;
    bool enough = true;
    measure_deinit(rest);
    FOR_EACH_SIDE (side) {
        GArray *series = rest->series[side] = aggregate_series(test->aggregate, entries, side);
        for (unsigned i = 0; i < series->len; i++)
            SERIES_AT(series, i) = SERIES_AT(whole[side], i) - SERIES_AT(series, i);
        rest->mean[side] = series_mean(series);
        double samples = rest->mean[side] / test->period[side];
        enough &= samples >= BASELINE_SAMPLES;
        variance += 1 / samples;
    }
    rest->sampling_error = sqrt(variance) * rest->mean[SIDE_B];
    return enough;
}

static double log_distance(const struct measure *measure)
{
    return fabs(log(measure->mean[SIDE_B] / measure->mean[SIDE_A]));
}

/* The baseline stands for the machine's speed. It is the other hotspots that kept to the common
 * factor. If those have too few samples, it is all other CPU time, provided that this changed by
 * less than `own`, and than a machine does: otherwise it is more likely the change. */
static bool find_baseline(struct measure *rest, const struct change_test *test,
                          const GPtrArray *entries, const struct measure *own)
{
    g_autoptr(GPtrArray) steady = g_ptr_array_new();
    FOR_EACH (struct entry, entry, entries)
        if (g_hash_table_contains(test->steady, entry))
            g_ptr_array_add(steady, entry);
    return measure_rest(rest, test, test->steady_series, steady) ||
           (measure_rest(rest, test, test->cpu_series, entries) &&
            log_distance(rest) < fmin(log_distance(own), log(FLOOR_MACHINE)));
}

/* Rewrites `own` as if the rest of the CPU time had been the same in every run: B's mean. */
static void correct_for_speed(struct measure *own, const struct measure *rest,
                              const struct change_test *test)
{
    FOR_EACH_SIDE (side) {
        double per_rest = own->mean[side] / rest->mean[side];
        double scale = rest->mean[SIDE_B] / rest->mean[side];
        for (unsigned i = 0; i < own->series[side]->len; i++) {
            double excess = SERIES_AT(rest->series[side], i) - rest->mean[side];
            SERIES_AT(own->series[side], i) =
                (SERIES_AT(own->series[side], i) - per_rest * excess) * scale;
        }
        own->mean[side] *= scale;
    }
    double a = own->mean[SIDE_A], b = own->mean[SIDE_B];
    double period_a = test->period[SIDE_A] * rest->mean[SIDE_B] / rest->mean[SIDE_A];
    own->sampling_error = hypot(counting_error(a, period_a, b, test->period[SIDE_B]),
                                sqrt(a * b) * rest->sampling_error / rest->mean[SIDE_B]);
}

static bool holds_most_cpu(const struct change_test *test, const struct measure *own)
{
    return own->mean[SIDE_A] > series_mean(test->cpu_series[SIDE_A]) / 2 ||
           own->mean[SIDE_B] > series_mean(test->cpu_series[SIDE_B]) / 2;
}

static struct test_result test_cpu(const struct change_test *test, const GPtrArray *entries)
{
    g_auto(Measure) own = {0};
    g_auto(Measure) rest = {0};
    measure_init(&own, test, entries);
    double least = change_test_least(test, entries->pdata[0]);
    struct test_result alone = decide(test, &own, FLOOR_MACHINE, least);
    if (!test->tested || !find_baseline(&rest, test, entries, &own) ||
        (alone.significant && !test->seen_once && holds_most_cpu(test, &own)))
        return alone;

    struct test_result seconds = decide(test, &own, FLOOR_CPU_ABSOLUTE, least);
    correct_for_speed(&own, &rest, test);
    struct test_result relative = decide(test, &own, FLOOR_CPU_RELATIVE, 0);
    seconds.significant &= relative.significant && relative.change * seconds.change > 0;
    return seconds;
}

double change_test_reach(const struct change_test *test, const GPtrArray *entries)
{
    g_auto(Measure) own = {0};
    g_auto(Measure) rest = {0};
    measure_init(&own, test, entries);
    double margin = margin_of(test, &own, FLOOR_MACHINE);
    if (find_baseline(&rest, test, entries, &own)) {
        margin = margin_of(test, &own, FLOOR_CPU_ABSOLUTE);
        correct_for_speed(&own, &rest, test);
        margin = fmax(margin, margin_of(test, &own, FLOOR_CPU_RELATIVE));
    }
    return fmax(margin * MARGINS_TO_BE_FOUND, change_test_least(test, entries->pdata[0]));
}

/* Counts of calls that do work do not vary with the machine as their times do. */
static bool calls_vouch_for(const struct entry *first, const struct amount *a,
                            const struct amount *b, double calls_seen)
{
    bool is_work = activity_is_work(first->activity) && state_is_timed(first->state);
    double calls = log(b->calls / a->calls);
    return is_work && calls_seen >= COUNTED_CALLS && fabs(calls) > log(FLOOR_EXPECTED) &&
           calls * (b->weight - a->weight) > 0;
}

/* While another program has a thread's CPU, the threads that depend on that one wait too. */
static double excused_by_interference(const struct change_test *test, enum activity activity,
                                      double change)
{
    bool depends =
        activity == ACTIVITY_LOCK || activity == ACTIVITY_THREAD || activity == ACTIVITY_UNTRACED;
    bool cancels = test->paired && !test->seen_once;
    return depends && !cancels && change * test->interference > 0
               ? KNOCK_ON * fabs(test->interference)
               : 0;
}

struct test_result change_test_run(const struct change_test *test, const GPtrArray *entries)
{
    const struct entry *first = entries->pdata[0];
    if (first->state == STATE_CPU)
        return test_cpu(test, entries);

    const struct aggregate *aggregate = test->aggregate;
    if (value_is_memory(aggregate_column(aggregate, SIDE_A)))
        return change_test_with_floor(test, entries, FLOOR_SAME_COUNT);

    struct amount a = entries_amount(entries, SIDE_A), b = entries_amount(entries, SIDE_B);
    double calls_seen = fmax(a.calls * aggregate->divisor[SIDE_A] * aggregate->runs[SIDE_A],
                             b.calls * aggregate->divisor[SIDE_B] * aggregate->runs[SIDE_B]);
    struct test_result result = change_test_with_floor(
        test, entries, calls_vouch_for(first, &a, &b, calls_seen) ? FLOOR_EXPECTED : FLOOR_MACHINE);
    result.margin += excused_by_interference(test, first->activity, result.change);
    result.significant &= !(fabs(result.change) <= result.margin);
    if (test->seen_once && calls_seen < FEW_CALLS &&
        state_info(first->state)->source != SOURCE_SAMPLED)
        result.significant &= fabs(result.change) >=
                              FEW_CALLS_STRICTNESS * change_test_least(test, entries->pdata[0]);
    return result;
}
