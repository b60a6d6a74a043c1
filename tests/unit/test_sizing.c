#include "testing.h"

#include "model/experiment.h"
#include "stats/sizing.h"

static double normal(GRand *alpha)
{
    return sqrt(-2 * log(1 - g_rand_double(alpha))) * cos(2 * G_PI * g_rand_double(alpha));
}

/* B takes `factor` times as long as A, and each run varies by the share `noise`. */
static void simulate(struct outcome *outcome, GRand *alpha, unsigned pairs, double factor,
                     double noise)
{
    g_autoptr(Experiment) experiment = experiment_create();
    for (unsigned i = 0; i < 2 * pairs; i++) {
        struct run *run = run_create();
        run->elapsed = (i % 2 ? factor : 1) * exp(noise * normal(alpha));
        g_ptr_array_add(i % 2 ? experiment->b : experiment->a, run);
    }
    outcome_init(outcome, experiment->a, experiment->b, true, BASIS_PER_RUN,
                 &(struct outcome_rules){.min_effect = DEFAULT_MIN_EFFECT});
}

static unsigned pairs_chosen(GRand *alpha, double factor, double noise, double affordable)
{
    struct outcome pilot;
    simulate(&pilot, alpha, SIZING_PILOT_PAIRS, factor, noise);
    unsigned pairs = sizing_pairs(&pilot, affordable);
    outcome_deinit(&pilot);
    return pairs;
}

TEST(noise_asks_for_pairs_and_the_budget_bounds_them)
{
    g_autoptr(GRand) alpha = g_rand_new_with_seed(1);
    assert_int_equal(pairs_chosen(alpha, 1, 0, 1000), SIZING_USUAL_PAIRS);
    assert_int_equal(pairs_chosen(alpha, 0.2, 0.1, 1000), SIZING_USUAL_PAIRS);
    assert_int_equal(pairs_chosen(alpha, 1, 0.5, 1000), SIZING_MOST_PAIRS);
    assert_int_equal(pairs_chosen(alpha, 1, 0.5, 31.5), 30);
    assert_int_equal(pairs_chosen(alpha, 1, 0.5, -3), SIZING_LEAST_PAIRS);
}

TEST(a_sized_experiment_mostly_settles_and_keeps_its_coverage)
{
    const unsigned experiments = 1000;
    g_autoptr(GRand) alpha = g_rand_new_with_seed(2);
    unsigned covered = 0, settled = 0;
    for (unsigned i = 0; i < experiments; i++) {
        struct outcome outcome;
        simulate(&outcome, alpha, pairs_chosen(alpha, 1, 0.03, 1000), 1, 0.03);
        covered += outcome.low <= 0 && outcome.high >= 0;
        settled += outcome.verdict == VERDICT_UNCHANGED;
        outcome_deinit(&outcome);
    }
    assert_in_range(covered, 930, 970);
    assert_in_range(settled, 800, experiments);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_asks_for_pairs_and_the_budget_bounds_them),
        cmocka_unit_test(a_sized_experiment_mostly_settles_and_keeps_its_coverage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
