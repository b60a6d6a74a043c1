#include "testing.h"

#include "base/each.h"
#include "base/name.h"
#include "classify/classify.h"
#include "made_up_load.h"
#include "predict/blend.h"
#include "predict/prediction.h"

static struct prediction *faster(struct profile *profile, const char *function, double cut)
{
    classify(profile, NULL);
    return prediction_create(profile, &(struct speedup){name_intern(function), cut}, 1);
}

static double change_if(struct profile *profile, const char *function, double cut)
{
    g_autoptr(Prediction) prediction = faster(profile, function, cut);
    assert_true(prediction->low <= prediction->change && prediction->change <= prediction->high);
    return prediction->change;
}

static const char *first_code(const GPtrArray *warnings)
{
    return warnings->len ? warning_name(((const struct warning *)warnings->pdata[0])->code) : "";
}

static struct site *dated(struct run *run, struct site *site, double start)
{
    struct event event = {site, start, site->seconds, 1};
    g_array_append_val(run->events, event);
    return site;
}

TEST(a_blend_is_a_sum_or_a_maximum_as_observed)
{
    struct blend sum, maximum;
    blend_init(&sum, (double[]){3, 1}, 2, 4, 1);
    blend_init(&maximum, (double[]){3, 1}, 2, 3, 1);
    assert_near(blend_time(&sum, (double[]){2, 1}), 3, 1e-4);
    assert_near(blend_time(&maximum, (double[]){0.5, 1}), 1, 1e-4);
    blend_deinit(&sum);
    blend_deinit(&maximum);
}

/* The exact time a round for threads that share one lock, with exponential times. */
static double by_mean_value_analysis(int threads, double outside, double held)
{
    double queue = 0, round = 0;
    for (int n = 1; n <= threads; n++) {
        double response = held * (1 + queue);
        round = outside + response;
        queue = n * response / round;
    }
    return round;
}

TEST(a_blend_follows_mean_value_analysis)
{
    for (int threads = 2; threads <= 32; threads *= 2) {
        double outside = 1.5 * threads, before = by_mean_value_analysis(threads, outside, 1);
        struct blend blend;
        blend_init(&blend, (double[]){outside + 1, threads}, 2, before, 1);
        for (int tenths = 0; tenths < 10; tenths++) {
            double left = outside * tenths / 10;
            assert_near(blend_time(&blend, (double[]){left + 1, threads}) / before,
                        by_mean_value_analysis(threads, left, 1) / before, 0.04);
        }
        blend_deinit(&blend);
    }
}

TEST(one_thread_follows_amdahl_with_fsync_and_callees)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    struct thread *thread = made_up_thread(run, "app");
    made_up_site(run, thread, STATE_CPU, "main;encode", 0.3);
    made_up_site(run, thread, STATE_CPU, "main;commit;checksum", 0.1);
    made_up_site(run, thread, STATE_FSYNC, "main;commit;fsync", 0.6);
    assert_near(change_if(profile, "commit", 0.5), -0.35, 1e-6);
    assert_near(change_if(profile, "commit", 0), 0, 1e-9);
    assert_near(change_if(profile, "main", 1), -1, 1e-9);

    struct speedup nested[] = {{name_intern("commit"), 0.5}, {name_intern("checksum"), 0.5}};
    g_autoptr(Prediction) both = prediction_create(profile, nested, 2);
    assert_near(both->change, -0.375, 1e-6);
    assert_near(both->amdahl, -0.075 / 0.4, 1e-6);
}

TEST(a_saving_outside_a_saturated_lock_reappears_as_waiting_for_it)
{
    g_autoptr(Profile) profile = profile_create("run");
    made_up_locking(profile, 1, 0.4, 0.49);
    g_autoptr(Prediction) prediction = faster(profile, "parse", 0.9);
    assert_near(prediction->change, -0.01, 0.015);
    assert_near(prediction->amdahl, -0.404, 0.001);
    assert_int_equal(prediction->limit_after.kind, LIMIT_LOCK);
    assert_int_equal(prediction->reappears->len, 1);
    const struct reappearance *in = &g_array_index(prediction->reappears, struct reappearance, 0);
    assert_int_equal(in->state, STATE_LOCK);
    assert_string_equal(in->function, "store");
    assert_near(in->seconds, 0.72, 0.04);
}

TEST(a_lock_can_become_saturated_by_the_change)
{
    g_autoptr(Profile) profile = profile_create("run");
    made_up_locking(profile, 1, 0.7, 0.3);
    g_autoptr(Prediction) prediction = faster(profile, "parse", 0.9);
    assert_int_equal(prediction->limit_before.kind, LIMIT_THREAD);
    assert_int_equal(prediction->limit_after.kind, LIMIT_LOCK);
    assert_near(prediction->change, -0.4, 0.01);
}

TEST(a_function_inside_the_lock_gains_more_than_its_share)
{
    g_autoptr(Profile) profile = profile_create("run");
    made_up_locking(profile, 1, 0.3, 0.5);
    assert_near(change_if(profile, "store", 0.6), -0.5, 0.01);
}

TEST(removing_a_function_removes_the_cost_of_the_locks_that_it_takes)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_locking(profile, 1, 0.2, 0.2);
    FOR_EACH (struct site, site, run->sites)
        if (site->state == STATE_LOCK)
            site->calls = 1e5;
    assert_near(change_if(profile, "store", 1), -0.8, 0.02);
    assert_near(change_if(profile, "parse", 1), 0, 0.02);
}

TEST(a_socket_call_that_does_not_block_is_ranked_and_one_that_does_is_not)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    struct thread *thread = made_up_thread(run, "app");
    struct site *reply = made_up_site(run, thread, STATE_IO, "main;reply;write", 0.4);
    reply->on_channel = true;
    reply->on_cpu = reply->seconds;
    made_up_site(run, thread, STATE_IDLE, "main;next_event;epoll_wait", 0.6);
    struct targets targets = targets_worth_ranking(profile);
    assert_int_equal(targets.count, 1);
    assert_string_equal(targets.functions[0], "reply");
}

TEST(a_pipeline_gains_until_its_next_stage_is_the_slowest)
{
    g_autoptr(Profile) profile = profile_create("run");
    made_up_pipeline(profile, 1, 1, 0.7);
    g_autoptr(Prediction) prediction = faster(profile, "decode", 0.75);
    assert_near(prediction->change, -0.3, 0.01);
    assert_string_equal(prediction->limit_after.name, "indexer");
    assert_int_equal(prediction->reappears->len, 1);
    assert_string_equal(g_array_index(prediction->reappears, struct reappearance, 0).function,
                        "push");
    assert_near(change_if(profile, "index_item", 1), 0, 0.01);
}

TEST(threads_that_take_turns_each_pass_their_saving_on)
{
    g_autoptr(Profile) profile = profile_create("run");
    made_up_pipeline(profile, 1, 0.3, 0.7);
    assert_near(change_if(profile, "decode", 0.5), -0.15, 0.01);
}

TEST(with_more_threads_than_cpus_any_cpu_time_counts)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    for (int i = 0; i < 8; i++) {
        struct thread *thread = made_up_thread(run, i % 2 ? "odd" : "even");
        made_up_site(run, thread, STATE_CPU, i % 2 ? "work;hash" : "work;sort", 0.25);
        made_up_site(run, thread, STATE_RUNQUEUE, "[runqueue]", 0.75);
    }
    g_autoptr(Prediction) prediction = faster(profile, "hash", 0.5);
    assert_near(prediction->change, -0.25, 0.02);
    assert_int_equal(prediction->limit_after.kind, LIMIT_CPUS);
}

TEST(each_phase_has_its_own_limit)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 2);
    struct thread *first = made_up_thread(run, "app"), *second = made_up_thread(run, "helper");
    dated(run, made_up_site(run, first, STATE_CPU, "main;load", 1), 0);
    dated(run, made_up_woken(run, second, "help;pop", first, 1), 0);
    dated(run, made_up_site(run, second, STATE_CPU, "help;heavy", 1), 1);
    for (int i = 0; i < 100; i++) {
        dated(run, made_up_site(run, first, STATE_CPU, "main;light", 0.005), 1 + i * 0.01);
        dated(run, made_up_woken(run, first, "main;push", second, 0.005), 1.005 + i * 0.01);
    }
    assert_near(change_if(profile, "load", 0.8), -0.4, 0.01);
    assert_near(change_if(profile, "light", 1), 0, 0.01);
    assert_near(change_if(profile, "heavy", 1), -0.25, 0.01);
}

TEST(a_thread_that_ends_early_does_not_start_a_phase)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    dated(run, made_up_site(run, made_up_thread(run, "app"), STATE_CPU, "main;long_job", 1), 0);
    struct thread *brief = made_up_thread(run, "brief");
    brief->end = brief->lifetime = 0.5;
    dated(run, made_up_site(run, brief, STATE_CPU, "job;short_job", 0.5), 0);
    assert_near(change_if(profile, "long_job", 0.6), -0.5, 0.01);
}

TEST(a_parent_that_waits_for_its_children_is_not_one_more_worker)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    made_up_site(run, made_up_thread(run, "job"), STATE_IDLE, "main;waitpid", 1);
    ((struct thread *)run->threads->pdata[0])->tid = 1;
    for (int i = 0; i < 20; i++) {
        struct thread *child = made_up_thread(run, "job");
        child->start = i % 10 * 0.1;
        child->lifetime = 0.1;
        child->end = child->start + child->lifetime;
        made_up_site(run, child, STATE_CPU, "main;compile", child->lifetime);
    }
    g_autoptr(Prediction) prediction = faster(profile, "compile", 0.5);
    assert_near(prediction->change, -0.5, 0.01);
    assert_int_equal(prediction->bounds->len, 0);
    assert_near(prediction->limit_before.busy, 1, 0.01);
}

TEST(a_background_thread_on_a_timer_does_not_set_the_pace)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    made_up_site(run, made_up_thread(run, "app"), STATE_CPU, "main;handle", 1);
    struct thread *flusher = made_up_thread(run, "flusher");
    made_up_site(run, flusher, STATE_CPU, "tick;flush", 0.2);
    made_up_site(run, flusher, STATE_IDLE, "tick;nanosleep", 0.8);
    assert_near(change_if(profile, "handle", 0.6), -0.6, 0.01);
    assert_near(change_if(profile, "flush", 1), 0, 0.01);
}

TEST(a_thread_that_may_only_loop_until_stopped_widens_the_range)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    made_up_site(run, made_up_thread(run, "app"), STATE_CPU, "main;handle", 1);
    made_up_site(run, made_up_thread(run, "poller"), STATE_CPU, "poll_all", 1);
    g_autoptr(Prediction) prediction = faster(profile, "handle", 0.5);
    assert_near(prediction->change, 0, 0.01);
    assert_true(prediction->low <= -0.5);
    assert_string_equal(first_code(prediction->remarks), "follower");
}

TEST(an_outside_load_gives_a_bound)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    struct thread *thread = made_up_thread(run, "app");
    made_up_site(run, thread, STATE_CPU, "main;serve", 0.4);
    made_up_site(run, thread, STATE_IDLE, "main;epoll_wait", 0.6);
    g_autoptr(Prediction) prediction = faster(profile, "serve", 0.5);
    assert_near(prediction->change, -0.2, 0.01);
    assert_true(prediction->high >= 0);
    assert_string_equal(first_code(prediction->bounds), "outside");
}

TEST(the_allocator_gives_a_bound_only_if_threads_share_it)
{
    for (int threads = 1; threads <= 2; threads++) {
        g_autoptr(Profile) profile = profile_create("run");
        struct run *run = made_up_run(profile, 1);
        for (int i = 0; i < threads; i++) {
            struct thread *thread = made_up_thread(run, "builder");
            made_up_site(run, thread, STATE_CPU, "build;scan", 0.8);
            made_up_site(run, thread, STATE_ALLOCATOR, "build;malloc", 0.2);
        }
        g_autoptr(Prediction) prediction = faster(profile, "scan", 0.9);
        assert_string_equal(first_code(prediction->bounds), threads > 1 ? "allocator" : "");
    }
}

TEST(an_imported_profile_gives_amdahl_as_a_bound)
{
    g_autoptr(Profile) profile = profile_create("stacks.txt");
    profile->format = "folded";
    struct run *run = made_up_run(profile, NAN);
    made_up_site(run, NULL, STATE_CPU, "main;parse", 30);
    made_up_site(run, NULL, STATE_CPU, "main;store", 70);
    g_autoptr(Prediction) prediction = faster(profile, "parse", 0.5);
    assert_near(prediction->change, -0.15, 1e-9);
    assert_string_equal(first_code(prediction->bounds), "imported");
}

TEST(repetitions_that_disagree_widen_the_range)
{
    g_autoptr(Profile) profile = profile_create("run");
    made_up_pipeline(profile, 1, 1, 0.9);
    made_up_pipeline(profile, 1, 1, 0.5);
    g_autoptr(Prediction) prediction = faster(profile, "decode", 0.75);
    assert_near(prediction->change, -0.3, 0.01);
    assert_true(prediction->low < -0.5 && prediction->high > -0.1);
}

TEST(functions_are_ranked_by_gain_and_not_by_cpu_time)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    for (int i = 0; i < 4; i++) {
        struct thread *writer = made_up_thread(run, "writer");
        made_up_site(run, writer, STATE_CPU, "write_all;encode", 0.3);
        made_up_holding(run, made_up_site(run, writer, STATE_FSYNC, "write_all;commit;fsync", 0.25),
                        "journal");
        made_up_lock_wait(run, writer, "write_all;commit", "journal", 0.45);
    }
    classify(profile, NULL);
    g_autoptr(Ranking) ranking = ranking_create(profile);
    const struct ranked_function *best =
        &g_array_index(ranking->functions, struct ranked_function, 0);
    assert_string_equal(prediction_function(best->halved), "commit");
    assert_near(best->halved->cpu_share, 0, 0);
    assert_string_equal(prediction_function(ranking->overrated), "encode");
}

TEST(a_function_is_found_without_its_namespace_unless_that_is_ambiguous)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    made_up_site(run, NULL, STATE_CPU, "db::Table::Get;db::Cache::Get;db::Lookup", 1);
    assert_string_equal(targets_resolve(profile, "Lookup", NULL), "db::Lookup");
    assert_string_equal(targets_resolve(profile, "Cache::Get", NULL), "db::Cache::Get");
    assert_string_equal(targets_resolve(profile, "Cache<int>::Get(int)", NULL), "db::Cache::Get");
    made_up_site(run, NULL, STATE_CPU, "audit or invoice", 1);
    assert_string_equal(targets_resolve(profile, "audit", NULL), "audit or invoice");
    g_autoptr(GError) error = NULL;
    assert_null(targets_resolve(profile, "Get", &error));
    assert_contains(error->message, "could be 'db::Cache::Get' or 'db::Table::Get'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blend_is_a_sum_or_a_maximum_as_observed),
        cmocka_unit_test(a_blend_follows_mean_value_analysis),
        cmocka_unit_test(one_thread_follows_amdahl_with_fsync_and_callees),
        cmocka_unit_test(a_saving_outside_a_saturated_lock_reappears_as_waiting_for_it),
        cmocka_unit_test(a_lock_can_become_saturated_by_the_change),
        cmocka_unit_test(a_function_inside_the_lock_gains_more_than_its_share),
        cmocka_unit_test(removing_a_function_removes_the_cost_of_the_locks_that_it_takes),
        cmocka_unit_test(a_socket_call_that_does_not_block_is_ranked_and_one_that_does_is_not),
        cmocka_unit_test(a_pipeline_gains_until_its_next_stage_is_the_slowest),
        cmocka_unit_test(threads_that_take_turns_each_pass_their_saving_on),
        cmocka_unit_test(with_more_threads_than_cpus_any_cpu_time_counts),
        cmocka_unit_test(each_phase_has_its_own_limit),
        cmocka_unit_test(a_thread_that_ends_early_does_not_start_a_phase),
        cmocka_unit_test(a_parent_that_waits_for_its_children_is_not_one_more_worker),
        cmocka_unit_test(a_background_thread_on_a_timer_does_not_set_the_pace),
        cmocka_unit_test(a_thread_that_may_only_loop_until_stopped_widens_the_range),
        cmocka_unit_test(an_outside_load_gives_a_bound),
        cmocka_unit_test(the_allocator_gives_a_bound_only_if_threads_share_it),
        cmocka_unit_test(an_imported_profile_gives_amdahl_as_a_bound),
        cmocka_unit_test(repetitions_that_disagree_widen_the_range),
        cmocka_unit_test(functions_are_ranked_by_gain_and_not_by_cpu_time),
        cmocka_unit_test(a_function_is_found_without_its_namespace_unless_that_is_ambiguous),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
