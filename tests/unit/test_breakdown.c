#include "made_up.h"
#include "testing.h"

#include "base/each.h"
#include "compare/breakdown.h"

/* Adds a run in which `parse` and `store` take these seconds of CPU. */
static struct run *add_run(struct profile *profile, double parse, double store)
{
    struct run *run = made_up_run(profile, parse + store);
    made_up_site(run, NULL, STATE_CPU, "main;parse", parse);
    made_up_site(run, NULL, STATE_CPU, "main;store", store);
    return run;
}

static const struct row *find(const GPtrArray *rows, const char *name)
{
    FOR_EACH (struct row, row, rows)
        if (strcmp(row->key.other ?: row->key.function, name) == 0)
            return row;
    fail_msg("no row for %s", name);
    return NULL;
}

static struct sum self_of(const struct profile *a, const struct profile *b, bool relative,
                          const char *function)
{
    g_autoptr(Breakdown) breakdown =
        breakdown_create(a, b, &(struct breakdown_options){.relative = relative});
    return find(breakdown->functions, function)->sums[EXTENT_SELF];
}

TEST(recursion_counts_once)
{
    g_autoptr(Profile) profile = profile_create("a");
    struct run *run = made_up_run(profile, 4);
    made_up_site(run, NULL, STATE_CPU, "main;walk;walk;walk", 1);
    made_up_site(run, NULL, STATE_FSYNC, "main;walk;walk;fsync", 3);
    g_autoptr(Breakdown) breakdown =
        breakdown_create(profile, NULL, &(struct breakdown_options){.detail = DETAIL_CALLS});

    const struct row *walk = find(breakdown->functions, "walk");
    const struct sum *total = &walk->sums[EXTENT_TOTAL];
    assert_near(walk->sums[EXTENT_SELF].value[SIDE_A], 1, 0);
    assert_near(walk->sums[EXTENT_SELF].share[SIDE_A], 0.25, 0);
    assert_near(total->value[SIDE_A], 4, 0);
    assert_true(total->state == STATE_FSYNC && total->state_share == 0.75);
    assert_near(find(walk->parts[ROW_CALLER], "walk")->sums[EXTENT_TOTAL].value[SIDE_A], 4, 0);
    assert_near(find(walk->parts[ROW_CALLEE], "fsync")->sums[EXTENT_TOTAL].value[SIDE_A], 3, 0);
    assert_ptr_equal(breakdown->functions->pdata[0], find(breakdown->functions, "fsync"));
}

TEST(a_run_without_the_function_counts_as_zero)
{
    g_autoptr(Profile) profile = profile_create("a");
    add_run(profile, 3, 1);
    add_run(profile, 0, 1);
    assert_near(self_of(profile, NULL, false, "parse").value[SIDE_A], 1.5, 0);
}

TEST(one_run_a_side_needs_a_large_change)
{
    g_autoptr(Profile) a = profile_create("a"), b = profile_create("b");
    add_run(a, 4, 4);
    add_run(b, 1, 5);
    assert_int_equal(self_of(a, b, false, "parse").mark, MARK_BEYOND_NOISE);
    assert_near(self_of(a, b, false, "parse").change, -3, 0);
    assert_int_equal(self_of(a, b, false, "store").mark, MARK_NOISE);
}

TEST(a_few_samples_are_noise_however_different)
{
    g_autoptr(Profile) a = profile_create("a"), b = profile_create("b");
    add_run(a, 4 * MADE_UP_SAMPLE_PERIOD, 0.02);
    add_run(b, 0, 0.02);
    assert_int_equal(self_of(a, b, false, "parse").mark, MARK_NOISE);
}

TEST(repetitions_go_by_their_spread)
{
    g_autoptr(Profile) a = profile_create("a"), b = profile_create("b");
    for (unsigned i = 0; i < 6; i++) {
        struct run *runs[] = {add_run(a, 4 + 0.01 * i, i % 2 ? 2 : 6),
                              add_run(b, 5 + 0.01 * i, i % 2 ? 6 : 3)};
        FOR_EACH_SIDE (side) {
            made_up_site(runs[side], NULL, STATE_CPU, "main;steady", 100);
            runs[side]->started = 2 * i + side;
        }
    }
    assert_int_equal(self_of(a, b, false, "parse").mark, MARK_BEYOND_NOISE);
    assert_int_equal(self_of(a, b, false, "store").mark, MARK_NOISE);
}

TEST(shares_ignore_a_common_factor)
{
    g_autoptr(Profile) a = profile_create("a"), b = profile_create("b");
    add_run(a, 1, 3);
    add_run(b, 3, 9);
    struct sum figure = self_of(a, b, true, "store");
    assert_near(figure.change, 0, 1e-12);
    assert_int_equal(figure.mark, MARK_NOISE);
}

TEST(known_work_is_the_basis_and_ranges_go_by_the_second)
{
    g_autoptr(Profile) a = profile_create("a"), b = profile_create("b");
    add_run(a, 1, 1)->work = 10;
    add_run(b, 1, 3)->work = 40;
    assert_near(self_of(a, b, false, "parse").change, 0.025 - 0.1, 1e-12);
    a->ranged = true;
    ((struct run *)a->runs->pdata[0])->work = NAN;
    assert_near(self_of(a, b, false, "parse").change, 0.25 - 0.5, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recursion_counts_once),
        cmocka_unit_test(a_run_without_the_function_counts_as_zero),
        cmocka_unit_test(one_run_a_side_needs_a_large_change),
        cmocka_unit_test(a_few_samples_are_noise_however_different),
        cmocka_unit_test(repetitions_go_by_their_spread),
        cmocka_unit_test(shares_ignore_a_common_factor),
        cmocka_unit_test(known_work_is_the_basis_and_ranges_go_by_the_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
