#include "sides.h"

static const struct finding *first(const GPtrArray *findings)
{
    return findings->pdata[0];
}

TEST(a_saving_that_comes_back_as_lock_waits)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main cpu main;parse 1.6\nmain cpu main;store 1.7\n"
                           "main lock main;store;pthread_mutex_lock 0.4\n");
    run_from_text(pair->b, "main cpu main;parse 0.2\nmain cpu main;store 1.7\n"
                           "main lock main;store;pthread_mutex_lock 1.66\n");
    assert_string_equal(pair_findings(pair), "-cpu:parse +lock:store");
    const struct findings *findings = &pair->comparison->findings;
    assert_near(findings->reappeared_share, 0.9, 1e-9);
    assert_near(findings->common_factor, 1, 1e-9);
    assert_true(first(findings->shrank)->low < -1.4 && first(findings->shrank)->high < 0);
}

#define THREE_FUNCTIONS "main cpu main;f %g\nmain cpu main;g %g\nmain cpu main;h %g\n"

TEST(a_slower_machine_is_no_finding_and_blames_no_bystander)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, THREE_FUNCTIONS, 20.0, 10.0, 10.0);
    run_from_text(pair->b, THREE_FUNCTIONS, 2.0, 14.0, 14.0);
    assert_string_equal(pair_findings(pair), "-cpu:f");
    assert_near(pair->comparison->findings.common_factor, 1.4, 1e-9);
}

TEST(of_two_functions_the_one_that_moved_less_is_a_bystander)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, THREE_FUNCTIONS, 16.0, 17.0, 0.0);
    run_from_text(pair->b, THREE_FUNCTIONS, 2.0, 22.0, 0.0);
    assert_string_equal(pair_findings(pair), "-cpu:f");
}

TEST(a_change_in_everything_is_reported_once)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, THREE_FUNCTIONS, 3.0, 1.5, 1.5);
    run_from_text(pair->b, THREE_FUNCTIONS, 1.0, 0.5, 0.5);
    assert_string_equal(pair_findings(pair), "-cpu:main");
    assert_int_equal(first(pair->comparison->findings.shrank)->scope, FINDING_COMMON);
    assert_near(pair->comparison->findings.saved, 4, 1e-9);
}

TEST(scattered_time_that_fell_further_than_a_machine_can_is_no_baseline)
{
    g_autoptr(Pair) pair = pair_create();
    struct run *a = run_from_text(pair->a, "main cpu f 40");
    struct run *b = run_from_text(pair->b, "main cpu f 1");
    for (int i = 0; i < 20; i++) {
        made_up_site(a, a->threads->pdata[0], STATE_CPU, name_printf("g%d", i), 0.45);
        made_up_site(b, b->threads->pdata[0], STATE_CPU, name_printf("g%d", i), 0.012);
    }
    assert_string_equal(pair_findings(pair), "-cpu:f");
}

TEST(the_only_hot_function_is_tested_in_seconds)
{
    g_autoptr(Pair) pair = pair_create();
    pair->experiment = experiment_create();
    for (int i = 0; i < 8; i++) {
        run_from_text(pair->a, THREE_FUNCTIONS, 2 + 0.01 * i, 0.008, 0.004);
        run_from_text(pair->b, THREE_FUNCTIONS, 1.6 + 0.02 * (i % 3), 0.004, 0.008);
    }
    assert_string_equal(pair_findings(pair), "-cpu:f");
}

TEST(two_runs_a_side_find_what_one_does)
{
    g_autoptr(Pair) pair = pair_create();
    for (int i = 0; i < 2; i++) {
        run_from_text(pair->a, "main fsync main;commit;fsync %g\n", 1.0 + 0.5 * i);
        run_from_text(pair->b, "main fsync main;commit;fsync 0.1\n");
    }
    assert_string_equal(pair_findings(pair), "-fsync:commit");
}

TEST(few_samples_are_no_finding)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, THREE_FUNCTIONS, 0.02, 0.2, 0.2);
    run_from_text(pair->b, THREE_FUNCTIONS, 0.0, 0.2, 0.2);
    assert_string_equal(pair_findings(pair), "");
}

TEST(a_spread_change_belongs_to_the_deepest_function_that_holds_it)
{
    g_autoptr(Pair) pair = pair_create();
    struct run *a = run_from_text(pair->a, THREE_FUNCTIONS, 1.0, 1.0, 1.0);
    run_from_text(pair->b, THREE_FUNCTIONS, 1.0, 1.0, 1.0);
    for (int i = 0; i < 180; i++)
        made_up_site(a, a->threads->pdata[0], STATE_CPU,
                     name_printf("main;load;parse;%srule%d", i % 2 ? "group;" : "", i), 0.012);
    assert_string_equal(pair_findings(pair), "-cpu:parse");
    assert_near(pair->comparison->findings.saved, 2.16, 1e-9);
}

#define TWO_LOCKS                                                                                  \
    "main cpu main;work 1\n"                                                                       \
    "main lock main;lookup;Mutex::Lock;pthread_mutex_lock %g\n"                                    \
    "main lock main;insert;Mutex::Lock;pthread_mutex_lock %g\n"

TEST(a_wrapper_does_not_hide_a_shift_between_its_callers)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, TWO_LOCKS, 1.0, 0.0);
    run_from_text(pair->b, TWO_LOCKS, 0.0, 1.0);
    assert_string_equal(pair_findings(pair), "-lock:Mutex::Lock +lock:Mutex::Lock");
    const struct hotspot *grew = &first(pair->comparison->findings.grew)->hotspot;
    assert_string_equal(hotspot_main_part(grew, ASPECT_CALLER, 1), "insert");
    assert_true(stack_contains(grew->stack, name_intern("insert")));
}

TEST(a_shared_function_is_narrowed_to_the_caller_that_changed)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a,
                  "main cpu main;parse;hash 2\nmain cpu main;store;hash 3\nmain cpu main 1");
    run_from_text(pair->b,
                  "main cpu main;parse;hash 0.1\nmain cpu main;store;hash 3\nmain cpu main 1");
    assert_string_equal(pair_findings(pair), "-cpu:hash");
    const struct hotspot *shrank = &first(pair->comparison->findings.shrank)->hotspot;
    assert_near(shrank->amount[SIDE_A].weight, 2, 1e-9);
    assert_string_equal(hotspot_main_part(shrank, ASPECT_CALLER, 1), "parse");
}

TEST(callers_shares_of_a_change_never_exceed_the_whole)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a,
                  "main fsync main;f;libdb+0x10;fsync 1\nmain fsync main;g;libdb+0x10;fsync 1");
    run_from_text(pair->b, "main fsync main;h;libdb+0x10;fsync 0.4");
    assert_string_equal(pair_findings(pair), "-fsync:libdb+0x10");
    const GArray *callers = first(pair->comparison->findings.shrank)->hotspot.parts[ASPECT_CALLER];
    assert_near(g_array_index(callers, struct part, 0).share, 0.5, 1e-9);
}

TEST(counted_calls_vouch_for_a_smaller_change)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main fsync main;commit;fsync 1");
    struct run *b = run_from_text(pair->b, "main fsync main;commit;fsync 0.7");
    assert_string_equal(pair_findings(pair), "");
    site_at(b, 0)->calls *= 0.7;
    assert_string_equal(pair_findings(pair), "-fsync:commit");
}

static void add_parked_threads(struct run *run)
{
    for (int i = 0; i < 40; i++)
        made_up_site(run, made_up_thread(run, "pool"), STATE_WAIT, "serve;take;pthread_cond_wait",
                     run->elapsed);
    made_up_site(run, made_up_thread(run, "ticker"), STATE_IDLE, "tick;nanosleep", run->elapsed);
}

TEST(parked_threads_and_joins_save_nothing)
{
    g_autoptr(Pair) pair = pair_create();
    add_parked_threads(run_from_text(pair->a, "w cpu work;parse 2\nmain idle main;pthread_join 2"));
    add_parked_threads(
        run_from_text(pair->b, "w cpu work;parse 0.5\nmain idle main;pthread_join 0.5"));
    assert_string_equal(pair_findings(pair), "-cpu:parse");
    assert_int_equal(pair->comparison->findings.slack->len, 3);
}

#define PIPELINE                                                                                   \
    "main cpu main;decode %g\n"                                                                    \
    "main wait main;push;pthread_cond_wait %g\n"                                                   \
    "indexer cpu index;insert %g\n"

TEST(a_wait_that_takes_the_place_of_work_counts_even_below_the_floor)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, PIPELINE, 1.0, 2.0, 3.0);
    run_from_text(pair->b, PIPELINE, 0.2, 2.8, 3.0);
    assert_string_equal(pair_findings(pair), "-cpu:decode +wait:push");
}

TEST(a_wait_that_echoes_another_threads_saving_is_not_counted_twice)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, PIPELINE, 0.4, 1.2, 1.6);
    run_from_text(pair->b, PIPELINE, 0.4, 0.2, 0.6);
    assert_string_equal(pair_findings(pair), "-cpu:insert");
}

#define SLEEPER                                                                                    \
    "w cpu work;step 0.3\n"                                                                        \
    "w idle work;back_off;nanosleep %g\n"                                                          \
    "main wait main;await_reply;pthread_cond_wait %g\n"

TEST(a_sleep_that_sets_the_pace_counts_and_those_waiting_for_it_do_not)
{
    g_autoptr(Pair) pair = pair_create();
    add_parked_threads(run_from_text(pair->a, SLEEPER, 1.0, 1.3));
    add_parked_threads(run_from_text(pair->b, SLEEPER, 0.1, 0.4));
    assert_string_equal(pair_findings(pair), "-idle:back_off");
}

static void add_paced_pool(struct profile *profile, const char *pacing)
{
    struct run *run = run_from_text(profile, "%s", pacing);
    for (int i = 0; i < 16; i++) {
        struct thread *worker = made_up_thread(run, "worker");
        made_up_site(run, worker, STATE_CPU, "serve;handle", 0.02);
        made_up_site(run, worker, STATE_WAIT, "serve;take;pthread_cond_wait", run->elapsed - 0.02);
    }
}

TEST(a_pool_that_does_all_the_work_is_still_parked_between_jobs)
{
    g_autoptr(Pair) pair = pair_create();
    add_paced_pool(pair->a, "main idle main;pace;usleep 2");
    add_paced_pool(pair->b, "main idle main;pace;usleep 0.5");
    assert_string_equal(pair_findings(pair), "-idle:pace");
}

TEST(unexplained_waiting_for_another_process_is_not_counted_twice)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main cpu main;deflate 4\nreader other [other] 4");
    run_from_text(pair->b, "main cpu main;deflate 1\nreader other [other] 1");
    assert_string_equal(pair_findings(pair), "-cpu:deflate");
}

TEST(lock_waits_that_a_busy_machine_explains_are_no_finding)
{
    const char *calm = "main cpu main 2\nmain lock main;store;pthread_mutex_lock 0.4";
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "%s", calm);
    run_from_text(
        pair->b, "%s\nmain lock main;store;pthread_mutex_lock 1\nmain runqueue [runqueue] 1", calm);
    assert_string_equal(pair_findings(pair), "");
}

TEST(the_same_syncs_at_another_speed_are_doubted)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main fsync main;commit;fsync 3");
    run_from_text(pair->b, "main fsync main;commit;fsync 1");
    assert_string_equal(pair_warnings(pair), "disk_speed");
}

TEST(a_wait_inside_an_op_counts)
{
    g_autoptr(Pair) pair = pair_create();
    const char *op = name_intern("request");
    site_at(run_from_text(pair->a, "w idle f;flush;usleep 0.1\nw idle f;listen;poll 1.9"), 0)->op =
        op;
    site_at(run_from_text(pair->b, "w idle f;flush;usleep 1.5\nw idle f;listen;poll 0.5"), 0)->op =
        op;
    assert_string_equal(pair_findings(pair), "+idle:flush");
}

TEST(a_busy_machine_is_a_warning_and_no_finding)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main cpu main 1");
    run_from_text(pair->b, "main cpu main 1\nmain runqueue [runqueue] 1");
    assert_string_equal(pair_findings(pair), "");
    assert_string_equal(pair_warnings(pair), "busy_machine");
}

TEST(the_same_shape_with_three_times_the_work_is_three_times_faster)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, THREE_FUNCTIONS, 1.0, 0.5, 0.5)->work = 100;
    run_from_text(pair->b, THREE_FUNCTIONS, 1.0, 0.5, 0.5)->work = 300;
    assert_string_equal(pair_findings(pair), "-cpu:main");
    assert_int_equal(pair->comparison->basis, BASIS_PER_WORK);
    assert_near(pair->comparison->outcome.change, -2.0 / 3, 1e-9);
}

static void make_imported(struct profile *profile, double parse)
{
    profile->format = name_intern("folded");
    struct run *run = run_create();
    g_ptr_array_add(profile->runs, run);
    made_up_site(run, NULL, STATE_CPU, "main;parse", parse)->samples = NAN;
    made_up_site(run, NULL, STATE_CPU, "main;store", 10)->samples = NAN;
}

TEST(an_imported_profiles_length_is_not_taken_for_speed)
{
    g_autoptr(Pair) pair = pair_create();
    make_imported(pair->a, 30);
    make_imported(pair->b, 3);
    ((struct run *)pair->a->runs->pdata[0])->elapsed = 60;
    ((struct run *)pair->b->runs->pdata[0])->elapsed = 30;
    assert_contains(pair_screen(pair), "Length of the profile: 60.0 s → 30.0 s (-50%).");
    assert_true(isnan(pair->comparison->explanation.amdahl_change));
}

TEST(without_sample_counts_no_significance_is_claimed)
{
    g_autoptr(Pair) pair = pair_create();
    make_imported(pair->a, 30);
    make_imported(pair->b, 3);
    assert_string_equal(pair_findings(pair), "-cpu:parse");
    assert_false(pair->comparison->findings.tested);
    assert_true(isnan(first(pair->comparison->findings.shrank)->low));
    assert_contains(pair_screen(pair), "untested");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saving_that_comes_back_as_lock_waits),
        cmocka_unit_test(a_slower_machine_is_no_finding_and_blames_no_bystander),
        cmocka_unit_test(of_two_functions_the_one_that_moved_less_is_a_bystander),
        cmocka_unit_test(a_change_in_everything_is_reported_once),
        cmocka_unit_test(scattered_time_that_fell_further_than_a_machine_can_is_no_baseline),
        cmocka_unit_test(the_only_hot_function_is_tested_in_seconds),
        cmocka_unit_test(two_runs_a_side_find_what_one_does),
        cmocka_unit_test(few_samples_are_no_finding),
        cmocka_unit_test(a_spread_change_belongs_to_the_deepest_function_that_holds_it),
        cmocka_unit_test(a_wrapper_does_not_hide_a_shift_between_its_callers),
        cmocka_unit_test(a_shared_function_is_narrowed_to_the_caller_that_changed),
        cmocka_unit_test(callers_shares_of_a_change_never_exceed_the_whole),
        cmocka_unit_test(counted_calls_vouch_for_a_smaller_change),
        cmocka_unit_test(parked_threads_and_joins_save_nothing),
        cmocka_unit_test(a_wait_that_takes_the_place_of_work_counts_even_below_the_floor),
        cmocka_unit_test(a_wait_that_echoes_another_threads_saving_is_not_counted_twice),
        cmocka_unit_test(a_sleep_that_sets_the_pace_counts_and_those_waiting_for_it_do_not),
        cmocka_unit_test(a_pool_that_does_all_the_work_is_still_parked_between_jobs),
        cmocka_unit_test(unexplained_waiting_for_another_process_is_not_counted_twice),
        cmocka_unit_test(lock_waits_that_a_busy_machine_explains_are_no_finding),
        cmocka_unit_test(the_same_syncs_at_another_speed_are_doubted),
        cmocka_unit_test(a_wait_inside_an_op_counts),
        cmocka_unit_test(a_busy_machine_is_a_warning_and_no_finding),
        cmocka_unit_test(the_same_shape_with_three_times_the_work_is_three_times_faster),
        cmocka_unit_test(an_imported_profiles_length_is_not_taken_for_speed),
        cmocka_unit_test(without_sample_counts_no_significance_is_claimed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
