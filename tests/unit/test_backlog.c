#include "made_up.h"
#include "testing.h"

#include "push/backlog.h"
#include "push/series_name.h"

/* The seconds that are new when a run has got so far, with `parse` split over two threads. */
static double collect(GHashTable *backlog, double parse_seconds, bool acknowledge)
{
    g_autoptr(Profile) profile = profile_create("live");
    struct run *run = made_up_run(profile, parse_seconds);
    made_up_site(run, made_up_thread(run, "one"), STATE_CPU, "main;parse", parse_seconds / 2);
    made_up_site(run, made_up_thread(run, "two"), STATE_CPU, "main;parse", parse_seconds / 2);
    g_autoptr(GPtrArray) batches = backlog_collect(backlog, profile);
    if (!batches->len)
        return 0;
    const struct batch *batch = batches->pdata[0];
    const struct increment *increment = (struct increment *)batch->increments->data;
    assert_true(batches->len == 1 && batch->increments->len == 1);
    if (acknowledge)
        backlog_acknowledge(increment, 1);
    return increment->weight / 1e9;
}

TEST(only_growth_is_sent)
{
    g_autoptr(GHashTable) backlog = backlog_create();
    assert_near(collect(backlog, 2, true), 2, 0);
    assert_near(collect(backlog, 2, true), 0, 0);
    assert_near(collect(backlog, 5, true), 3, 0);
}

TEST(what_was_not_acknowledged_comes_again)
{
    g_autoptr(GHashTable) backlog = backlog_create();
    assert_near(collect(backlog, 2, false), 2, 0);
    assert_near(collect(backlog, 3, true), 3, 0);
}

TEST(an_estimate_that_dips_is_not_sent_twice)
{
    g_autoptr(GHashTable) backlog = backlog_create();
    assert_near(collect(backlog, 4, true), 4, 0);
    assert_near(collect(backlog, 3, true), 0, 0);
    assert_near(collect(backlog, 5, true), 1, 0);
}

TEST(a_series_name_holds_nothing_that_the_server_refuses)
{
    g_autoptr(GPtrArray) warnings = warnings_create();
    assert_string_equal(series_name("my app{1}", "9z=1,__name__=x,a-b={c}=d,e=", warnings),
                        "my_app_1_{x_9z=1,x___name__=x,a_b=_c__d}");
    assert_string_equal(series_name("app", NULL, warnings), "app{}");
    assert_int_equal(warnings->len, 0);
    assert_string_equal(series_name("app", "a-b=1,a.b=2", warnings), "app{a_b=1}");
    assert_int_equal(warnings->len, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_growth_is_sent),
        cmocka_unit_test(what_was_not_acknowledged_comes_again),
        cmocka_unit_test(an_estimate_that_dips_is_not_sent_twice),
        cmocka_unit_test(a_series_name_holds_nothing_that_the_server_refuses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
