/* What a comparison makes of counters. The processor's are made up, as few test machines have them.
 */
#include "sides.h"

#define STORE "main cpu main;scan 1\nmain lock main;store;pthread_mutex_lock %g\n"

static struct counters *add_run(struct profile *profile, double seconds)
{
    return &run_from_text(profile, "main cpu main;scan %g\n", seconds)->counters;
}

static const char *screen_of(double instructions, double cycles)
{
    g_autoptr(Pair) pair = pair_create();
    struct counters *a = add_run(pair->a, 1), *b = add_run(pair->b, 2);
    a->instructions = isnan(instructions) ? NAN : 6e9;
    a->cycles = isnan(cycles) ? NAN : 3e9;
    b->instructions = instructions;
    b->cycles = cycles;
    return pair_prose(pair);
}

TEST(more_instructions_are_told_from_stalls)
{
    assert_contains(screen_of(12e9, 6e9), "because it runs more instructions");
    assert_contains(screen_of(6.1e9, 6e9),
                    "its instructions stall more: instructions +1.7%, and per cycle 2.00 → 1.02");
    assert_contains(screen_of(6e9, 1.5e9), "its instructions stall less");
}

TEST(neither_is_said_without_counts_or_without_a_change)
{
    assert_null(strstr(screen_of(NAN, NAN), "instructions"));
    assert_null(strstr(screen_of(NAN, 6e9), "instructions"));
    assert_null(strstr(screen_of(6e9, 3.1e9), "instructions"));
}

static bool peak_is_shown(const double a[2], const double b[2])
{
    g_autoptr(Pair) pair = pair_create();
    for (unsigned i = 0; i < 2; i++) {
        add_run(pair->a, 1)->peak_rss = a[i];
        add_run(pair->b, 1)->peak_rss = b[i];
    }
    return strstr(pair_prose(pair), "peak memory");
}

TEST(only_a_large_and_steady_change_is_on_the_first_screen)
{
    assert_true(peak_is_shown((double[]){84e6, 85e6}, (double[]){243e6, 240e6}));
    assert_true(peak_is_shown((double[]){243e6, 240e6}, (double[]){84e6, 85e6}));
    assert_false(peak_is_shown((double[]){840e6, 850e6}, (double[]){900e6, 910e6}));
    assert_false(peak_is_shown((double[]){2e6, 2e6}, (double[]){6e6, 6e6}));
    assert_false(peak_is_shown((double[]){80e6, 300e6}, (double[]){290e6, 310e6}));
}

TEST(switches_are_put_down_to_the_wait_that_made_them)
{
    g_autoptr(Pair) pair = pair_create();
    struct run *a = run_from_text(pair->a, STORE, 0.01), *b = run_from_text(pair->b, STORE, 1.0);
    a->counters.voluntary_switches = site_at(a, 1)->calls = 500;
    b->counters.voluntary_switches = site_at(b, 1)->calls = 50000;
    assert_contains(
        pair_prose(pair),
        "voluntary switches 500 → 50,000. Most of the switches go with lock waiting in store.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_instructions_are_told_from_stalls),
        cmocka_unit_test(neither_is_said_without_counts_or_without_a_change),
        cmocka_unit_test(only_a_large_and_steady_change_is_on_the_first_screen),
        cmocka_unit_test(switches_are_put_down_to_the_wait_that_made_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
