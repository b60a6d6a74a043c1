/* Holds the statistics to their error rates, on a simulated machine with drift and heavy tails.
 * Given a number of trials, it prints the figures of docs/statistics.md instead. */
#include "made_up.h"
#include "testing.h"

#include "base/each.h"
#include "base/name.h"
#include "compare/comparison.h"

#include <stdio.h>
#include <stdlib.h>

#define DRIFT_DEVIATION 0.08
#define DRIFT_MEMORY 0.8 /* how much of the drift one run passes to the next */
#define JOLT_SCALE 0.03
#define FUNCTION_DEVIATION 0.03
#define DUET_FUNCTION_DEVIATION 0.015 /* so that pairs spread by 0.85%, as real duets do */
#define FINE_PERIOD 0.0005
#define POWER 0.8

enum {
    SEED = 1,
    FUNCTIONS = 12,
    CHANGED_FUNCTION = 3,
    PARKED_THREADS = 4,
    TEST_TRIALS = 400,
};

struct design {
    unsigned runs; /* of each side */
    bool interleaved;
    bool is_duet;
    double period; /* of samples */
};

struct effect {
    double overall, function; /* factors on B's time: all of it, and CHANGED_FUNCTION's */
};

static const struct effect no_effect = {1, 1};

struct machine {
    GRand *random;
    double cpu_drift, disk_drift, clock;
    double cpu, disk; /* the slowness of each, in the run to come */
};

static double normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * M_PI * g_rand_double(random));
}

/* Student's t with three degrees of freedom. */
static double heavy_tailed(GRand *random)
{
    double squares = 0;
    for (int i = 0; i < 3; i++)
        squares += pow(normal(random), 2);
    return normal(random) / sqrt(squares / 3);
}

static double poisson(GRand *random, double mean)
{
    double count = 0;
    while ((mean += log(1 - g_rand_double(random))) > 0)
        count++;
    return count;
}

/* A run's slowness: a drift that it shares with its neighbours, and a jolt of its own. */
static double next_slowness(GRand *random, double *drift)
{
    const double widest_jolt = 1.5;
    *drift = DRIFT_MEMORY * *drift +
             sqrt(1 - DRIFT_MEMORY * DRIFT_MEMORY) * DRIFT_DEVIATION * normal(random);
    double jolt = JOLT_SCALE * heavy_tailed(random);
    return exp(*drift + CLAMP(jolt, -widest_jolt, widest_jolt));
}

/* About two seconds: functions that take 0.5 s, 0.25 s, 0.17 s..., a lock, fsync, idle threads. */
static void simulate_run(struct machine *machine, struct profile *profile, struct design design,
                         struct effect effect)
{
    GRand *random = machine->random;
    double cpu = effect.overall * machine->cpu, disk = effect.overall * machine->disk;
    double lock = 0.15 * cpu * exp(0.1 * normal(random)), sync = 0.3 * disk;
    double deviation = design.is_duet ? DUET_FUNCTION_DEVIATION : FUNCTION_DEVIATION;
    if (design.is_duet)
        lock = sync = 0; /* it is for programs that only compute */
    double seconds[FUNCTIONS], elapsed = lock + sync;
    for (int i = 0; i < FUNCTIONS; i++) {
        seconds[i] = 0.5 / (i + 1) * cpu * exp(deviation * normal(random)) *
                     (i == CHANGED_FUNCTION ? effect.function : 1);
        elapsed += seconds[i];
    }

    struct run *run = made_up_run(profile, elapsed);
    run->started = machine->clock++;
    struct thread *worker = made_up_thread(run, "worker");
    for (int i = 0; i < FUNCTIONS; i++) {
        double samples = poisson(random, seconds[i] / design.period);
        made_up_site(run, worker, STATE_CPU, name_printf("main;stage%d;f%d", i % 3, i),
                     samples * design.period)
            ->samples = samples;
    }
    made_up_site(run, worker, STATE_LOCK, "main;store;pthread_mutex_lock", lock);
    made_up_site(run, worker, STATE_FSYNC, "main;commit;fsync", sync);
    for (int i = 0; i < PARKED_THREADS; i++)
        made_up_site(run, made_up_thread(run, "pool"), STATE_WAIT, "serve;pthread_cond_wait",
                     elapsed);
}

/* Shares of the trials. */
struct rates {
    double any_finding, changed, covered, found_function;
};

static void count_trial(struct rates *rates, const struct comparison *comparison, double truth,
                        double share)
{
    const struct outcome *outcome = &comparison->outcome;
    const struct findings *findings = &comparison->findings;
    rates->any_finding += share * findings_any(findings);
    rates->changed +=
        share * (outcome->verdict == VERDICT_FASTER || outcome->verdict == VERDICT_SLOWER);
    rates->covered += share * (outcome->low <= truth && truth <= outcome->high);
    FOR_EACH (struct finding, finding, findings->grew)
        if (finding->hotspot.function == name_printf("f%d", CHANGED_FUNCTION))
            rates->found_function += share;
}

static struct rates simulate(struct design design, struct effect effect, unsigned trials)
{
    struct comparison_options options = {.outcome.min_effect =
                                             design.is_duet ? DUET_MIN_EFFECT : DEFAULT_MIN_EFFECT};
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    struct rates rates = {0};
    for (unsigned trial = 0; trial < trials; trial++) {
        struct machine machine = {.random = random, .cpu_drift = DRIFT_DEVIATION * normal(random)};
        machine.disk_drift = DRIFT_DEVIATION * normal(random);
        g_autoptr(Profile) a = profile_create("a");
        g_autoptr(Profile) b = profile_create("b");
        bool b_first = false;
        for (unsigned i = 0; i < 2 * design.runs; i++) {
            b_first = i % 2 ? b_first : g_rand_boolean(random);
            bool is_b = design.interleaved ? i % 2 != b_first : i >= design.runs;
            if (!design.is_duet || i % 2 == 0) {
                machine.cpu = next_slowness(random, &machine.cpu_drift);
                machine.disk = next_slowness(random, &machine.disk_drift);
            }
            simulate_run(&machine, is_b ? b : a, design, is_b ? effect : no_effect);
        }
        g_autoptr(Comparison) comparison = comparison_create(a, b, NULL, &options);
        count_trial(&rates, comparison, effect.overall - 1, 1.0 / trials);
    }
    return rates;
}

#define TICK MADE_UP_SAMPLE_PERIOD
static const struct design designs[] = {
    {1, true, false, TICK},  {3, true, false, TICK},        {5, true, false, TICK},
    {10, true, false, TICK}, {30, true, false, TICK},       {3, false, false, TICK},
    {5, false, false, TICK}, {10, false, false, TICK},      {10, true, false, FINE_PERIOD},
    {10, true, true, TICK},  {10, true, true, FINE_PERIOD},
};

TEST(identical_sides_seldom_differ)
{
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++) {
        struct rates rates = simulate(designs[i], no_effect, TEST_TRIALS);
        assert_at_most(rates.any_finding, 0.05);
        assert_at_most(rates.changed, 0.05);
    }
}

TEST(intervals_cover_a_true_change)
{
    for (size_t i = 1; i < G_N_ELEMENTS(designs); i++)
        assert_at_most(1 - simulate(designs[i], (struct effect){1.1, 1}, TEST_TRIALS).covered,
                       0.07);
}

TEST(real_changes_are_found)
{
    struct design ten_pairs = {10, true, false, TICK}, duet = {10, true, true, FINE_PERIOD};
    assert_true(simulate(ten_pairs, (struct effect){1.15, 1}, 100).changed > POWER);
    assert_true(simulate(ten_pairs, (struct effect){1, 1.8}, 100).found_function > POWER);
    assert_true(simulate(duet, (struct effect){1.02, 1}, 100).changed > POWER);
    assert_true(simulate(duet, (struct effect){1, 1.2}, 100).found_function > POWER);
}

/* The smallest change, in percent, that is found with the chance POWER. */
static int smallest_found(struct design design, bool in_function, unsigned trials)
{
    int missed = 0, found = 256;
    while (found - missed > 1) {
        int percent = (missed + found) / 2;
        double factor = 1 + percent / 100.0;
        struct effect effect = {in_function ? 1 : factor, in_function ? factor : 1};
        struct rates rates = simulate(design, effect, trials);
        *((in_function ? rates.found_function : rates.changed) >= POWER ? &found : &missed) =
            percent;
    }
    return found;
}

static void print_figures(unsigned trials)
{
    puts("runs a side, order, samples a second, any finding, faster or slower, coverage, smallest "
         "change in "
         "the outcome, and in one function");
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++) {
        struct design design = designs[i];
        struct rates rates = simulate(design, no_effect, trials);
        printf("%u, %s, %.0f, %.1f%%, %.1f%%, %.1f%%, %d%%, %d%%\n", design.runs,
               design.is_duet       ? "duet"
               : design.interleaved ? "interleaved"
                                    : "batches",
               1 / design.period, 100 * rates.any_finding, 100 * rates.changed, 100 * rates.covered,
               design.runs > 1 ? smallest_found(design, false, trials / 10) : 0,
               smallest_found(design, true, trials / 10));
    }
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        print_figures((unsigned)strtoul(argv[1], NULL, 10));
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identical_sides_seldom_differ),
        cmocka_unit_test(intervals_cover_a_true_change),
        cmocka_unit_test(real_changes_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
