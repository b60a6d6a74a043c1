#include "sides.h"

#include "stats/series.h"
#include "stats/student.h"

TEST(student_agrees_with_published_tables)
{
    static const struct {
        double dof, alpha, critical;
    } table[] = {
        {1, 0.05, 12.706}, {2, 0.05, 4.303},   {5, 0.05, 2.571},        {10, 0.05, 2.228},
        {30, 0.05, 2.042}, {120, 0.05, 1.980}, {1, 0.01, 63.657},       {4, 0.01, 4.604},
        {9, 0.001, 4.781}, {20, 0.5, 0.687},   {INFINITY, 0.05, 1.960},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        assert_near(student_critical(table[i].alpha, table[i].dof), table[i].critical, 6e-4);
    assert_near(student_tail(0, 7), 1, 1e-12);
}

static void add_runs(GPtrArray *runs, const char *times)
{
    g_auto(GStrv) words = g_strsplit(times, " ", -1);
    for (char **word = words; *word; word++) {
        struct run *run = run_create();
        run->elapsed = g_ascii_strtod(*word, NULL);
        g_ptr_array_add(runs, run);
    }
}

static struct pair *experiment_of(const char *a, const char *b)
{
    struct pair *pair = pair_create();
    made_up_run(pair->a, 1);
    made_up_run(pair->b, 1);
    pair->experiment = experiment_create();
    add_runs(pair->experiment->a, a);
    add_runs(pair->experiment->b, b);
    return pair;
}

static const char *verdict_on(const char *a, const char *b)
{
    g_autoptr(Pair) pair = experiment_of(a, b);
    return verdict_name(pair_compare(pair)->outcome.verdict);
}

TEST(a_verdict_needs_its_interval_and_a_change_that_matters)
{
    assert_string_equal(verdict_on("100 200 150", "50 101 74"), "faster");
    assert_string_equal(verdict_on("50 101 74", "100 200 150"), "slower");
    assert_string_equal(verdict_on("100 100 100", "101 101.1 100.9"), "unchanged");
    assert_string_equal(verdict_on("100 100 100", "101.5 102.2 101.9"), "inconclusive");
    assert_string_equal(verdict_on("100 200 100 200", "200 110 200 110"), "inconclusive");
    assert_string_equal(verdict_on("100", "1"), "inconclusive");
}

TEST(the_smallest_effect_can_be_a_time)
{
    g_autoptr(Pair) pair = experiment_of("1 1 1", "1.1 1.101 1.099");
    pair->options.outcome =
        (struct outcome_rules){.min_effect = 0.2, .min_effect_is_absolute = true};
    assert_int_equal(pair_compare(pair)->outcome.verdict, VERDICT_UNCHANGED);
    pair->options.outcome.min_effect = 0.05;
    assert_int_equal(pair_compare(pair)->outcome.verdict, VERDICT_SLOWER);
}

TEST(an_open_case_says_how_many_pairs_would_settle_it)
{
    g_autoptr(Pair) pair = experiment_of("100 100 100 100", "95 115 96 114");
    assert_in_range(pair_compare(pair)->outcome.runs_needed, 40, 55);
    assert_contains(pair_screen(pair), "would settle it");
}

TEST(pairing_removes_shared_drift_and_batches_are_held_to_more)
{
    g_autoptr(Pair) pair = experiment_of("100 110 120 105", "110 121 132.5 115");
    assert_int_equal(pair_compare(pair)->outcome.verdict, VERDICT_SLOWER);
    assert_true(pair->comparison->outcome.correlation > 0.99);
    pair->experiment->interleaved = false;
    assert_string_equal(pair_warnings(pair), "not_interleaved");
    assert_int_equal(pair->comparison->outcome.verdict, VERDICT_INCONCLUSIVE);
}

TEST(runs_recorded_in_turn_count_as_pairs)
{
    g_autoptr(Pair) pair = pair_create();
    for (int i = 0; i < 3; i++) {
        made_up_run(pair->a, 1)->started = 2 * i;
        made_up_run(pair->b, 2)->started = 2 * i + 1;
    }
    assert_true(pair_compare(pair)->outcome.paired);
    ((struct run *)pair->b->runs->pdata[0])->started = 2.5;
    assert_false(pair_compare(pair)->outcome.paired);
}

TEST(a_change_within_the_noise_floor_is_inconclusive)
{
    g_autoptr(Pair) pair = experiment_of("100 100 100", "105 105.1 104.9");
    add_runs(pair->experiment->control_a, "100 100 100");
    add_runs(pair->experiment->control_b, "92 94 93");
    assert_contains(pair_screen(pair), "A against itself changed by -7.0%");
    assert_int_equal(pair->comparison->outcome.verdict, VERDICT_INCONCLUSIVE);
}

TEST(the_agents_cost_is_the_gap_to_bare_runs)
{
    g_autoptr(Pair) pair = experiment_of("100 200", "50 100");
    add_runs(pair->experiment->profiled_a, "102 204");
    assert_near(pair_compare(pair)->agent_cost[SIDE_A], 0.02, 1e-9);
    assert_true(isnan(pair->comparison->agent_cost[SIDE_B]));
}

TEST(findings_from_runs_that_profiling_slowed_are_doubted)
{
    g_autoptr(Pair) pair = pair_create();
    pair->experiment = experiment_create();
    run_from_text(pair->a, "main cpu main;parse 2");
    run_from_text(pair->b, "main cpu main;parse 0.2");
    add_runs(pair->experiment->a, "100 100");
    add_runs(pair->experiment->b, "10 10");
    add_runs(pair->experiment->profiled_a, "120 120");
    assert_string_equal(pair_warnings(pair), "");
    add_runs(pair->experiment->profiled_b, "24 24");
    assert_string_equal(pair_warnings(pair), "slowed_by_agent");
}

TEST(humps_and_trends_are_warned_of)
{
    const char *steady = "100 103 98 101 99 102";
    g_autoptr(Pair) humps = experiment_of("100 201 102 198 99 203", steady);
    assert_string_equal(pair_warnings(humps), "two_humps");
    g_autoptr(Pair) trend = experiment_of(steady, "100 105 111 114 120 126");
    assert_string_equal(pair_warnings(trend), "trend");
}

TEST(unlike_conditions_are_named)
{
    g_autoptr(Pair) pair = pair_create();
    struct run *a = run_from_text(pair->a, "main cpu main 1");
    struct run *b = run_from_text(pair->b, "main cpu main 1\nw1 cpu work 1\nw2 cpu work 1");
    a->work = 10;
    b->cpus = 4;
    run_set_fact(a, "compiler", "GNU C17 12.2.0 -g -O2");
    run_set_fact(b, "compiler", "GNU C17 12.2.0 -g");
    run_set_fact(b, "environment", "MALLOC_ARENA_MAX=1");
    assert_string_equal(pair_warnings(pair), "different_work different_cpus different_parallelism "
                                             "different_settings debug_build");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(student_agrees_with_published_tables),
        cmocka_unit_test(a_verdict_needs_its_interval_and_a_change_that_matters),
        cmocka_unit_test(the_smallest_effect_can_be_a_time),
        cmocka_unit_test(an_open_case_says_how_many_pairs_would_settle_it),
        cmocka_unit_test(pairing_removes_shared_drift_and_batches_are_held_to_more),
        cmocka_unit_test(runs_recorded_in_turn_count_as_pairs),
        cmocka_unit_test(a_change_within_the_noise_floor_is_inconclusive),
        cmocka_unit_test(the_agents_cost_is_the_gap_to_bare_runs),
        cmocka_unit_test(findings_from_runs_that_profiling_slowed_are_doubted),
        cmocka_unit_test(humps_and_trends_are_warned_of),
        cmocka_unit_test(unlike_conditions_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
