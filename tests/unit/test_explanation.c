#include "testing.h"

#include "report/headline.h"
#include "report/words.h"
#include "sides.h"

static void assert_explained(struct pair *pair, enum explanation_kind kind, const char *words)
{
    const struct comparison *comparison = pair_compare(pair);
    struct headline headline = headline_of(comparison);
    assert_contains(words_joined((struct phrase){headline.lead, headline.rest}), words);
    assert_int_equal(comparison->explanation.kind, kind);
}

TEST(a_second_worker_is_parallelism_and_no_new_work)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main cpu main;hash 2\n");
    run_from_text(pair->b,
                  "w1 cpu work;hash 1\nw2 cpu work;hash 1\nmain idle main;pthread_join 1\n");
    assert_explained(pair, EXPLANATION_PARALLELISM,
                     "1.0 threads were at work before, and 2.0 after");
}

TEST(a_trifle_that_comes_back_is_no_shift)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main cpu main;hash 10\nmain io main;a;close 0.5\n");
    run_from_text(pair->b, "main cpu main;hash 10\nmain fsync main;b;fsync 0.45\n");
    assert_explained(pair, EXPLANATION_SAVING, "saved 500 ms");
}

TEST(other_code_for_the_same_job_is_a_saving_on_balance)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main cpu main;bubble;swap 2\nmain cpu main;load 1\n");
    run_from_text(pair->b, "main cpu main;radix 1.1\nmain cpu main;load 1\n");
    assert_explained(pair, EXPLANATION_SAVING, "saved 900 ms on balance");
}

TEST(a_saving_that_turns_into_waiting_is_a_shift)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main cpu main;parse 2\nmain cpu main;load 1\n");
    run_from_text(
        pair->b,
        "main cpu main;parse 0.2\nmain cpu main;load 1\nmain fsync main;commit;fsync 1.7\n");
    assert_explained(pair, EXPLANATION_SHIFT, "94% of it came back");
}

TEST(findings_that_point_the_other_way_explain_nothing)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main cpu main;load 0.2\nmain cpu main;hash 0.5\nw other work 2\nmain "
                           "idle main;pthread_join 1.3\n");
    run_from_text(pair->b, "main cpu main;load 0.5\nmain cpu main;hash 0.5\nw other work 1.4\nmain "
                           "idle main;pthread_join 0.4\n");
    assert_explained(pair, EXPLANATION_UNKNOWN, "do not account for the outcome");
}

TEST(stripped_code_leads_with_the_name_inside_it)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main cpu sort+0x10;sort+0x20;__strcoll_avx2 2\n");
    run_from_text(pair->b, "main cpu sort+0x10;sort+0x20;__strcoll_avx2 0.5\n");
    assert_explained(pair, EXPLANATION_SAVING, "of CPU time in strcoll.");
}

/* Three pairs that each last a second. Every call is made 1,000 times before. */
static struct pair *fixed_time_pair(const double calls_after[3])
{
    struct pair *pair = pair_create();
    for (unsigned i = 0; i < 6; i++) {
        struct run *run = run_from_text(i % 2 ? pair->b : pair->a,
                                        "main io main;read 0.1\nmain io main;write 0.1\nmain io "
                                        "main;open 0.1\nmain cpu main;gzip 0.7\n");
        run->started = i;
        for (unsigned call = 0; i % 2 && call < 3; call++)
            site_at(run, call)->calls = calls_after[call];
    }
    return pair;
}

TEST(more_of_every_call_in_the_same_time_gets_no_verdict)
{
    g_autoptr(Pair) pair = fixed_time_pair((double[]){4000, 3900, 4100});
    assert_explained(pair, EXPLANATION_DIFFERENT_WORK, "1,000 read calls before and 4,000 after");
    assert_int_equal(pair->comparison->outcome.verdict, VERDICT_INCONCLUSIVE);
    assert_string_equal(pair_warnings(pair), "different_work");
}

TEST(fewer_of_one_call_is_the_same_work)
{
    g_autoptr(Pair) pair = fixed_time_pair((double[]){1000, 100, 1000});
    assert_explained(pair, EXPLANATION_NONE, "Nothing changed");
    assert_int_equal(pair->comparison->outcome.verdict, VERDICT_UNCHANGED);
}

TEST(fewer_allocations_in_less_work_are_part_of_the_saving)
{
    g_autoptr(Pair) pair = pair_create();
    for (unsigned i = 0; i < 6; i++) {
        struct run *run = run_from_text(
            i % 2 ? pair->b : pair->a,
            i % 2 ? "main allocator main;malloc 0.01\nmain allocator main;calloc 0.01\n"
                    "main cpu main;hash 0.08\nmain idle main;nanosleep 0.9\n"
                  : "main allocator main;malloc 0.1\nmain allocator main;calloc 0.1\n"
                    "main cpu main;hash 0.7\nmain idle main;nanosleep 0.1\n");
        run->started = i;
        site_at(run, 0)->calls = site_at(run, 1)->calls = i % 2 ? 1000 : 10000;
    }
    assert_explained(pair, EXPLANATION_SHIFT, "in hash");
}

TEST(fewer_calls_in_a_stage_that_does_not_set_the_pace_are_the_same_work)
{
    g_autoptr(Pair) pair = pair_create();
    for (unsigned i = 0; i < 6; i++) {
        struct run *run = run_from_text(
            i % 2 ? pair->b : pair->a,
            "feeder io feed;read %g\nfeeder io feed;write %g\nmain cpu main;deflate 1\n",
            i % 2 ? 0.01 : 0.1, i % 2 ? 0.01 : 0.1);
        run->started = i;
        site_at(run, 0)->calls = site_at(run, 1)->calls = i % 2 ? 1000 : 10000;
    }
    assert_explained(pair, EXPLANATION_SAVING, "feed");
}

TEST(a_change_spread_through_stripped_code_takes_the_name_outside_it)
{
    g_autoptr(Pair) pair = pair_create();
    for (unsigned i = 0; i < 6; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (unsigned leaf = 0; leaf < 200; leaf++)
            g_string_append_printf(text, "main cpu main;derive;lib+0x10;lib+0x2%x %g\n", leaf,
                                   i % 2 ? 0.004 : 0.016);
        run_from_text(i % 2 ? pair->b : pair->a, "%s", text->str)->started = i;
    }
    assert_explained(pair, EXPLANATION_SAVING, "under derive");
}

TEST(places_with_no_common_caller_are_named_if_they_hold_most)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main cpu main;scan 5\nmain cpu main;next 1.2\nmain cpu main;size 1.1\n"
                           "main cpu main;seek 1\nmain cpu main;load 1\nmain cpu main;rest 0.2\n");
    run_from_text(pair->b, "main cpu main;rest 0.2\n");
    assert_explained(pair, EXPLANATION_SAVING, "mostly CPU time in scan");
}

TEST(a_saving_off_the_critical_path_says_so_though_a_little_came_back)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "feeder cpu feed;inflate 2\nmain cpu main;deflate 3\n");
    run_from_text(pair->b, "feeder fsync feed;fsync 0.3\nmain cpu main;deflate 3\n");
    assert_explained(pair, EXPLANATION_SAVING, "Still, little of the saving reached the outcome.");
}

TEST(a_saving_that_falls_short_is_not_said_to_have_stayed_saved)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "feeder cpu feed;inflate 2\nmain cpu main;deflate 3\n");
    run_from_text(pair->b, "feeder cpu feed;inflate 0.1\nmain cpu main;deflate 2.25\n");
    assert_explained(pair, EXPLANATION_SAVING, "only part of the saving reached the outcome.");
}

TEST(waiting_less_for_a_second_worker_is_parallelism)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main cpu main;start 0.5\nmain wait main;collect;sem_wait 4\n"
                           "worker1 cpu work;hash 4\n");
    run_from_text(pair->b, "main cpu main;start 0.5\nmain wait main;collect;sem_wait 2\n"
                           "worker1 cpu work;hash 2\nworker2 cpu work;hash 2\n");
    assert_explained(pair, EXPLANATION_PARALLELISM, "More of the work ran in parallel");
}

TEST(a_long_wait_does_not_make_the_saving_that_it_absorbs_a_trifle)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "feeder cpu feed;pack 1\nfeeder wait feed;sem_wait 4.5\n"
                           "main cpu main;deflate 5.5\n");
    run_from_text(pair->b, "feeder cpu feed;pack 0.05\nfeeder wait feed;sem_wait 5.45\n"
                           "main cpu main;deflate 5.5\n");
    assert_explained(pair, EXPLANATION_SHIFT, "came back as waiting in feed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_second_worker_is_parallelism_and_no_new_work),
        cmocka_unit_test(a_trifle_that_comes_back_is_no_shift),
        cmocka_unit_test(other_code_for_the_same_job_is_a_saving_on_balance),
        cmocka_unit_test(a_saving_that_turns_into_waiting_is_a_shift),
        cmocka_unit_test(findings_that_point_the_other_way_explain_nothing),
        cmocka_unit_test(stripped_code_leads_with_the_name_inside_it),
        cmocka_unit_test(more_of_every_call_in_the_same_time_gets_no_verdict),
        cmocka_unit_test(fewer_of_one_call_is_the_same_work),
        cmocka_unit_test(fewer_allocations_in_less_work_are_part_of_the_saving),
        cmocka_unit_test(fewer_calls_in_a_stage_that_does_not_set_the_pace_are_the_same_work),
        cmocka_unit_test(a_change_spread_through_stripped_code_takes_the_name_outside_it),
        cmocka_unit_test(places_with_no_common_caller_are_named_if_they_hold_most),
        cmocka_unit_test(a_saving_off_the_critical_path_says_so_though_a_little_came_back),
        cmocka_unit_test(a_saving_that_falls_short_is_not_said_to_have_stayed_saved),
        cmocka_unit_test(waiting_less_for_a_second_worker_is_parallelism),
        cmocka_unit_test(a_long_wait_does_not_make_the_saving_that_it_absorbs_a_trifle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
