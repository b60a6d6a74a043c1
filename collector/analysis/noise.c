#include "analysis/noise.h"

#include "analysis/common_factor.h"
#include "analysis/series.h"
#include "analysis/student.h"
#include "base/each.h"

#include <math.h>

/* One CPU site, in seconds and against the yardstick. It must pass both. */
#define FLOOR_CPU_SECONDS 1.1
#define FLOOR_CPU_RELATIVE 1.2

/* Repetitions in two batches keep this power of a floor: their spread hides drift between them. */
#define BATCH_FLOOR_POWER 0.85

/* Sampling error is known, so the part of a spread that it explains is surer than few runs make it.
 */
#define SAMPLING_FREEDOM 10

#define KNOCK_ON 1.5 /* seconds of waiting for each second that the machine took */

#define FLOOR_UNTESTED 1.05
#define LEAST_SHARE_UNTESTED 0.01
#define LEAST_SECONDS_ONCE 0.01

enum {
    YARDSTICK_SAMPLES = 20,
    FEW_CALLS = 8,
    FEW_CALLS_STRICTNESS = 5, /* times the least change */
    COUNTED_CALLS = 100,
};

/* Shares of all the work. One run a side cannot vouch for small changes in the erratic states. */
static const struct {
    double once, repeated;
} least_shares[STATE_COUNT] = {
    [STATE_CPU] = {0.02, 0.005},  [STATE_ALLOCATOR] = {0.02, 0.005}, [STATE_LOCK] = {0.05, 0.01},
    [STATE_FSYNC] = {0.03, 0.01}, [STATE_WAIT] = {0.03, 0.01},       [STATE_IO] = {0.03, 0.01},
    [STATE_IDLE] = {0.03, 0.01},  [STATE_RUNQUEUE] = {0.15, 0.05},   [STATE_OTHER] = {0.25, 0.05},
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
    for (enum side side = 0; side < SIDE_COUNT; side++)
        g_clear_pointer(&measure->series[side], g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Measure, measure_deinit)

void noise_init(struct noise *noise, const struct account *account, bool paired,
                double interference)
{
    *noise = (struct noise){
        .account = account,
        .paired = paired,
        .interference = interference,
        .tested = true,
        .seen_once = MIN(account->runs[SIDE_A], account->runs[SIDE_B]) < 2,
        .steady = g_hash_table_new(NULL, NULL),
    };
    g_autoptr(GPtrArray) sampled = g_ptr_array_new();
    FOR_EACH (struct entry, entry, account->entries) {
        noise->tested &= !isnan(entry->amount[SIDE_A].samples + entry->amount[SIDE_B].samples);
        if (entry->place.state == STATE_CPU)
            g_ptr_array_add(sampled, entry);
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct amount cpu = entries_amount(sampled, side);
        noise->quantum[side] = cpu.samples > 0 ? cpu.weight / cpu.samples : NAN;
        noise->cpu_series[side] = account_series(account, sampled, side);
        noise->steady_series[side] = series_create(account->runs[side]);
    }
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (isnan(noise->quantum[side]))
            noise->quantum[side] = noise->quantum[!side];
}

void noise_deinit(struct noise *noise)
{
    g_hash_table_unref(noise->steady);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        g_array_unref(noise->cpu_series[side]);
        g_array_unref(noise->steady_series[side]);
    }
}

void noise_plan_tests(struct noise *noise, double chance, unsigned count)
{
    noise->chance = chance / MAX(count, 1);
    noise->normal_critical = student_critical(noise->chance, INFINITY);
}

double noise_least_change(const struct noise *noise, enum state state, bool passive)
{
    const struct account *account = noise->account;
    double whole = fmax(account->work[SIDE_A], account->work[SIDE_B]);
    if (passive || state != STATE_CPU)
        whole = fmax(whole, fmax(account->elapsed[SIDE_A], account->elapsed[SIDE_B]));
    if (!noise->tested)
        return whole * LEAST_SHARE_UNTESTED;
    if (!noise->seen_once && noise->paired)
        return whole * least_shares[state].repeated;
    double divisor = fmin(account->divisor[SIDE_A], account->divisor[SIDE_B]);
    double seconds = noise->seen_once && state != STATE_CPU ? LEAST_SECONDS_ONCE / divisor : 0;
    return fmax(whole * least_shares[state].once, seconds);
}

/* The error of b - a if both counted samples of one true weight. NAN if nothing was sampled. */
static double counting_error(double a, double quantum_a, double b, double quantum_b)
{
    double pooled = (a / quantum_a + b / quantum_b) / (1 / quantum_a + 1 / quantum_b);
    return sqrt(pooled * (quantum_a + quantum_b));
}

static double sampling_error(const struct noise *noise, enum state state, const struct amount *a,
                             const struct amount *b)
{
    double own_a = a->weight / fmax(a->samples, 1), own_b = b->weight / fmax(b->samples, 1);
    if (state == STATE_CPU || state == STATE_ALLOCATOR) {
        double quantum_a = noise->quantum[SIDE_A], quantum_b = noise->quantum[SIDE_B];
        if (state == STATE_ALLOCATOR) {
            quantum_a = fmax(quantum_a, own_a);
            quantum_b = fmax(quantum_b, own_b);
        }
        double error = counting_error(a->weight, quantum_a, b->weight, quantum_b);
        return isnan(error) ? INFINITY : error;
    }
    return sqrt((a->calls_estimated ? a->weight * own_a : 0) +
                (b->calls_estimated ? b->weight * own_b : 0));
}

static void measure_init(struct measure *measure, const struct noise *noise,
                         const GPtrArray *entries)
{
    struct amount a = entries_amount(entries, SIDE_A), b = entries_amount(entries, SIDE_B);
    const struct entry *first = entries->pdata[0];
    *measure = (struct measure){
        .series = {account_series(noise->account, entries, SIDE_A),
                   account_series(noise->account, entries, SIDE_B)},
        .mean = {a.weight, b.weight},
        .sampling_error = sampling_error(noise, first->place.state, &a, &b),
    };
}

/* The narrower of two margins. One holds even the closest runs of A and B to the floor, which
 * serves where runs are few. The other goes by the spread between runs. */
static double margin_of(const struct noise *noise, const struct measure *measure, double floor)
{
    enum side low = measure->mean[SIDE_A] < measure->mean[SIDE_B] ? SIDE_A : SIDE_B, high = !low;
    double lesser = measure->mean[low], sampling = noise->normal_critical * measure->sampling_error;
    double by_floor = hypot(sampling, (floor - 1) * lesser) +
                      (series_greatest(measure->series[low]) - lesser) +
                      (measure->mean[high] - series_least(measure->series[high]));
    if (noise->seen_once)
        return by_floor;
    struct estimate difference =
        series_difference(measure->series[SIDE_A], measure->series[SIDE_B], noise->paired);
    double from_sampling = fmin(pow(measure->sampling_error / difference.error, 2), 1);
    difference.freedom += measure->sampling_error > 0 ? SAMPLING_FREEDOM * from_sampling : 0;
    double by_spread = fmax(estimate_margin(difference, noise->chance), sampling);
    if (!noise->paired)
        by_spread = hypot(by_spread, (pow(floor, BATCH_FLOOR_POWER) - 1) * lesser);
    return fmin(by_floor, by_spread);
}

static struct judgement judge(const struct noise *noise, const struct measure *measure,
                              double floor, double least)
{
    double a = measure->mean[SIDE_A], b = measure->mean[SIDE_B], size = fabs(b - a);
    if (!noise->tested)
        return (struct judgement){size >= least && size > (FLOOR_UNTESTED - 1) * fmin(a, b), b - a,
                                  NAN};
    double margin = margin_of(noise, measure, floor);
    return (struct judgement){size >= least && size > margin, b - a, margin};
}

static double least_for(const struct noise *noise, const GPtrArray *entries)
{
    const struct entry *first = entries->pdata[0];
    return noise_least_change(noise, first->place.state, first->passive);
}

struct judgement noise_judge_seconds(const struct noise *noise, const GPtrArray *entries,
                                     double floor)
{
    g_auto(Measure) measure = {0};
    measure_init(&measure, noise, entries);
    return judge(noise, &measure, floor, least_for(noise, entries));
}

void noise_set_yardstick(struct noise *noise, const GPtrArray *spots)
{
    g_autoptr(GPtrArray) steady = common_factor_followers(spots, FLOOR_CPU_RELATIVE);
    FOR_EACH (struct entry, entry, steady)
        g_hash_table_add(noise->steady, entry);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        g_array_unref(noise->steady_series[side]);
        noise->steady_series[side] = account_series(noise->account, steady, side);
    }
}

/* Sets `rest` to `whole` without these entries, and says whether that leaves enough samples. */
static bool measure_rest(struct measure *rest, const struct noise *noise, GArray *const *whole,
                         const GPtrArray *entries)
{
    double variance = 0;
    bool enough = true;
    measure_deinit(rest);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        GArray *series = rest->series[side] = account_series(noise->account, entries, side);
        for (unsigned i = 0; i < series->len; i++)
            SERIES_AT(series, i) = SERIES_AT(whole[side], i) - SERIES_AT(series, i);
        rest->mean[side] = series_mean(series);
        double samples = rest->mean[side] / noise->quantum[side];
        enough &= samples >= YARDSTICK_SAMPLES;
        variance += 1 / samples;
    }
    rest->sampling_error = sqrt(variance) * rest->mean[SIDE_B];
    return enough;
}

static double log_distance(const struct measure *measure)
{
    return fabs(log(measure->mean[SIDE_B] / measure->mean[SIDE_A]));
}

/* The other steady spots, or failing those all other CPU time, unless that moved further still. */
static bool find_yardstick(struct measure *rest, const struct noise *noise,
                           const GPtrArray *entries, const struct measure *own)
{
    g_autoptr(GPtrArray) steady = g_ptr_array_new();
    FOR_EACH (struct entry, entry, entries)
        if (g_hash_table_contains(noise->steady, entry))
            g_ptr_array_add(steady, entry);
    return measure_rest(rest, noise, noise->steady_series, steady) ||
           (measure_rest(rest, noise, noise->cpu_series, entries) &&
            log_distance(rest) < log_distance(own));
}

/* Rewrites `own` as if the rest of the CPU time had been the same in every run: B's mean. */
static void correct_for_speed(struct measure *own, const struct measure *rest,
                              const struct noise *noise)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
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
    double quantum_a = noise->quantum[SIDE_A] * rest->mean[SIDE_B] / rest->mean[SIDE_A];
    own->sampling_error = hypot(counting_error(a, quantum_a, b, noise->quantum[SIDE_B]),
                                sqrt(a * b) * rest->sampling_error / rest->mean[SIDE_B]);
}

static bool holds_most_cpu(const struct noise *noise, const struct measure *own)
{
    return own->mean[SIDE_A] > series_mean(noise->cpu_series[SIDE_A]) / 2 ||
           own->mean[SIDE_B] > series_mean(noise->cpu_series[SIDE_B]) / 2;
}

static struct judgement judge_cpu(const struct noise *noise, const GPtrArray *entries)
{
    g_auto(Measure) own = {0};
    g_auto(Measure) rest = {0};
    measure_init(&own, noise, entries);
    double least = least_for(noise, entries);
    struct judgement alone = judge(noise, &own, FLOOR_MACHINE, least);
    if (!noise->tested || !find_yardstick(&rest, noise, entries, &own) ||
        (alone.significant && !noise->seen_once && holds_most_cpu(noise, &own)))
        return alone;

    struct judgement seconds = judge(noise, &own, FLOOR_CPU_SECONDS, least);
    correct_for_speed(&own, &rest, noise);
    struct judgement relative = judge(noise, &own, FLOOR_CPU_RELATIVE, 0);
    seconds.significant &= relative.significant && relative.change * seconds.change > 0;
    return seconds;
}

/* Counts of disk calls do not vary with the machine as their times do. */
static bool calls_vouch_for(const struct entry *first, const struct amount *a,
                            const struct amount *b, double calls_seen)
{
    bool on_disk =
        first->place.state == STATE_FSYNC || (first->place.state == STATE_IO && !first->passive);
    double calls = log(b->calls / a->calls);
    return on_disk && calls_seen >= COUNTED_CALLS && fabs(calls) > log(FLOOR_EXPECTED) &&
           calls * (b->weight - a->weight) > 0;
}

/* While another program has a thread's CPU, the threads that depend on that one wait too. */
static double excused_by_interference(const struct noise *noise, enum state state, double change)
{
    bool depends = state == STATE_LOCK || state == STATE_WAIT || state == STATE_OTHER;
    bool cancels = noise->paired && !noise->seen_once;
    return depends && !cancels && change * noise->interference > 0
               ? KNOCK_ON * fabs(noise->interference)
               : 0;
}

struct judgement noise_judge(const struct noise *noise, const GPtrArray *entries)
{
    const struct entry *first = entries->pdata[0];
    if (first->place.state == STATE_CPU)
        return judge_cpu(noise, entries);

    const struct account *account = noise->account;
    struct amount a = entries_amount(entries, SIDE_A), b = entries_amount(entries, SIDE_B);
    double calls_seen = fmax(a.calls * account->divisor[SIDE_A] * account->runs[SIDE_A],
                             b.calls * account->divisor[SIDE_B] * account->runs[SIDE_B]);
    struct judgement judgement = noise_judge_seconds(
        noise, entries,
        calls_vouch_for(first, &a, &b, calls_seen) ? FLOOR_EXPECTED : FLOOR_MACHINE);
    judgement.margin += excused_by_interference(noise, first->place.state, judgement.change);
    judgement.significant &= !(fabs(judgement.change) <= judgement.margin);
    if (noise->seen_once && calls_seen < FEW_CALLS && first->place.state != STATE_ALLOCATOR)
        judgement.significant &=
            fabs(judgement.change) >= FEW_CALLS_STRICTNESS * least_for(noise, entries);
    return judgement;
}
