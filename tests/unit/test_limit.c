#include "testing.h"

#include "base/name.h"
#include "classify/classify.h"
#include "made_up_load.h"
#include "render/json/limit.h"
#include "render/terminal.h"
#include "report/sections.h"

static struct limit_analysis *analyse(struct profile *profile)
{
    classify(profile, NULL);
    return limit_analyse(profile);
}

static struct limit limit_find(struct profile *profile)
{
    g_autoptr(LimitAnalysis) analysis = analyse(profile);
    return analysis->limit;
}

#define assert_limit(profile, wanted_kind, wanted_name)                                            \
    do {                                                                                           \
        struct limit limit_ = limit_find(profile);                                                 \
        assert_int_equal(limit_.kind, wanted_kind);                                                \
        assert_string_equal(limit_.name, wanted_name);                                             \
    } while (0)

/* The summary and details of one profile, or the shift between two, as one line. */
static const char *text_of(struct profile *before, struct profile *profile)
{
    g_autoptr(GPtrArray) document = document_create();
    struct section *section = document_add_section(document, "limit", NULL, NULL);
    g_autoptr(LimitAnalysis) analysis = analyse(profile);
    if (before) {
        g_autoptr(LimitAnalysis) earlier = analyse(before);
        add_limit_change(
            section,
            &(struct comparison){.sides = {{.limit = earlier}, {.limit = analysis}},
                                 .explanation = {.kind = EXPLANATION_SHIFT, .amdahl_change = -0.4},
                                 .outcome.change = -0.05});
    } else {
        add_limit(section, analysis);
        resources_section(document, "Resources", analysis);
    }
    g_autofree char *text = terminal_text(document, false);
    g_auto(GStrv) lines = g_regex_split_simple("\\s+", text, 0, 0);
    g_autofree char *joined = g_strjoinv(" ", lines);
    return name_intern(joined);
}

TEST(a_lock_that_is_nearly_always_held_is_the_limit)
{
    g_autoptr(Profile) profile = profile_create("run");
    made_up_locking(profile, 1, 0.4, 0.47);
    assert_limit(profile, LIMIT_LOCK, "store_mutex");
    assert_near(limit_find(profile).busy, 0.94, 1e-9);
    assert_contains(text_of(NULL, profile), "lock store_mutex, held 94% of the time, mostly in "
                                            "store. More speed elsewhere gains at most 6%.");
}

TEST(a_lock_with_room_is_not)
{
    g_autoptr(Profile) profile = profile_create("run");
    made_up_locking(profile, 1, 0.8, 0.17);
    assert_limit(profile, LIMIT_THREAD, "worker");
    assert_near(limit_find(profile).count, 2, 0);
}

TEST(a_lock_that_nobody_waits_for_is_not)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    made_up_holding(run, made_up_site(run, made_up_thread(run, "app"), STATE_CPU, "main", 1),
                    "big");
    assert_limit(profile, LIMIT_THREAD, "main");
}

TEST(a_lock_that_is_slow_to_change_hands_is_the_limit_though_often_free)
{
    g_autoptr(Profile) profile = profile_create("run");
    made_up_locking(profile, 1, 0.2, 0.2);
    assert_limit(profile, LIMIT_LOCK, "store_mutex");
    assert_near(limit_find(profile).busy, 0.4, 1e-9);
}

TEST(hold_time_includes_fsync_and_counts_a_recursive_lock_once)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    made_up_thread(run, "app");
    for (int i = 0; i < 3; i++) {
        struct thread *writer = made_up_thread(run, name_printf("writer-%d", i));
        struct site *sync = made_up_site(run, writer, STATE_FSYNC, "run;commit;fsync", 0.3);
        made_up_holding(run, made_up_holding(run, sync, "journal"), "journal");
        made_up_lock_wait(run, writer, "run;commit", "journal", 0.7);
    }
    assert_near(limit_find(profile).busy, 0.9, 1e-9);
    assert_contains(text_of(NULL, profile), "mostly fsync in commit");
    assert_contains(text_of(NULL, profile), "The 3 writer threads waited 2.10 s in commit");
}

TEST(readers_do_not_saturate_a_lock)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_locking(profile, 1, 0.02, 0.95);
    for (unsigned i = 0; i < run->held_locks->len; i++)
        ((struct held_lock *)run->held_locks->pdata[i])->shared = true;
    assert_limit(profile, LIMIT_THREAD, "worker");
}

static void add_crowd(struct profile *profile, int threads, double cpus)
{
    struct run *run = made_up_run(profile, 1);
    run->cpus = cpus;
    made_up_thread(run, "app");
    for (int i = 0; i < threads; i++) {
        struct thread *thread = made_up_thread(run, "app");
        made_up_site(run, thread, STATE_CPU, "worker;hash", cpus / threads);
        made_up_site(run, thread, STATE_RUNQUEUE, "[runqueue]", 1 - cpus / threads);
    }
}

TEST(the_cpus_are_the_limit_of_more_threads_than_they_can_run)
{
    g_autoptr(Profile) crowd = profile_create("crowd"), quota = profile_create("quota");
    add_crowd(crowd, 8, 2);
    add_crowd(quota, 1, 0.5);
    assert_limit(crowd, LIMIT_CPUS, "2 CPUs");
    assert_limit(quota, LIMIT_CPUS, "0.5 CPUs");
}

TEST(the_chain_leads_to_the_busy_thread)
{
    g_autoptr(Profile) profile = profile_create("run");
    made_up_pipeline(profile, 1, 0.25, 0.98);
    assert_limit(profile, LIMIT_THREAD, "indexer");
    assert_contains(text_of(NULL, profile),
                    "Thread main waited 750 ms in push for has_room, signalled by thread indexer "
                    "in pop. Thread indexer was busy 98% of the time, mostly in index_item.");
}

TEST(a_chain_passes_through_threads_that_wait_themselves)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    struct thread *stages[3];
    for (int i = 0; i < 3; i++)
        stages[i] = made_up_thread(run, name_printf("%c-stage", 'a' + i));
    for (int i = 0; i < 2; i++) {
        made_up_site(run, stages[i], STATE_CPU, "stage;light", 0.2);
        made_up_woken(run, stages[i], "stage;push", stages[i + 1], 0.8);
    }
    made_up_site(run, stages[2], STATE_CPU, "stage;heavy", 1);
    g_autoptr(LimitAnalysis) analysis = analyse(profile);
    json_t *json = limit_json(analysis);
    const json_t *chain = json_object_get(json, "chain");
    assert_int_equal(json_array_size(chain), 2);
    assert_string_equal(json_string_value(json_object_get(json_array_get(chain, 1), "waker")),
                        "c-stage");
    json_decref(json);
}

TEST(threads_that_start_alike_but_work_differently_are_not_one_pool)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    made_up_thread(run, "app");
    made_up_site(run, made_up_thread(run, "app"), STATE_CPU, "stage;read_in", 0.3);
    made_up_site(run, made_up_thread(run, "app"), STATE_CPU, "stage;write_out", 1);
    assert_limit(profile, LIMIT_THREAD, "stage (write_out)");
}

TEST(a_wait_for_a_busy_thread_holds_work_up_and_a_parked_pool_does_not)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    struct thread *boss = made_up_thread(run, "app"), *helper = made_up_thread(run, "helper");
    made_up_site(run, boss, STATE_CPU, "main;think", 1);
    made_up_site(run, helper, STATE_CPU, "help;assist", 0.4);
    const struct site *starved = made_up_woken(run, helper, "help;pop", boss, 0.6), *spare = NULL;
    for (int i = 0; i < 40; i++)
        spare = made_up_woken(run, made_up_thread(run, "spare"), "idler;pop", boss, 1);
    struct site *parked = made_up_woken(run, made_up_thread(run, "reaper"), "reap", boss, 1);
    parked->calls = 1;
    classify(profile, NULL);
    assert_false(starved->is_parked);
    assert_true(spare->is_parked);
    assert_true(parked->is_parked);
}

TEST(a_server_that_waits_for_clients_is_limited_outside)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    struct thread *acceptor = made_up_thread(run, "app"), *worker = made_up_thread(run, "worker");
    made_up_site(run, acceptor, STATE_IDLE, "main;epoll_wait", 1);
    made_up_site(run, worker, STATE_CPU, "work;serve", 0.3);
    const struct site *unfed = made_up_woken(run, worker, "work;pop", acceptor, 0.7);
    assert_limit(profile, LIMIT_OUTSIDE, "a client, a pipe or the network");
    classify(profile, NULL);
    assert_true(unfed->is_parked);
}

TEST(a_program_that_sleeps_is_limited_by_a_timer)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    struct thread *thread = made_up_thread(run, "app");
    made_up_site(run, thread, STATE_CPU, "main;draw", 0.2);
    made_up_site(run, thread, STATE_IDLE, "main;nanosleep", 0.8);
    assert_limit(profile, LIMIT_OUTSIDE, "a timer");
}

TEST(a_wait_inside_libc_is_not_taken_for_work)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    struct thread *thread = made_up_thread(run, "app");
    made_up_site(run, thread, STATE_CPU, "main;match", 0.1);
    made_up_site(run, thread, STATE_OTHER, "[other]", 0.9);
    assert_int_equal(limit_find(profile).kind, LIMIT_UNEXPLAINED);
}

TEST(threads_that_take_turns_are_not_limited_outside)
{
    g_autoptr(Profile) profile = profile_create("run");
    made_up_pipeline(profile, 1, 0.2, 0.4);
    assert_limit(profile, LIMIT_THREAD, "indexer");
}

TEST(repetitions_give_the_median_of_the_commonest_limit)
{
    g_autoptr(Profile) profile = profile_create("run");
    made_up_pipeline(profile, 1, 0.99, 0.5);
    made_up_pipeline(profile, 1, 0.5, 0.99);
    made_up_pipeline(profile, 1, 0.5, 0.9);
    made_up_pipeline(profile, 1, 0.5, 0.95);
    assert_limit(profile, LIMIT_THREAD, "indexer");
    assert_near(limit_find(profile).busy, 0.95, 1e-9);
}

TEST(a_filtered_imported_or_very_short_profile_has_no_limit)
{
    g_autoptr(Profile) profile = profile_create("run"), brief = profile_create("brief");
    made_up_pipeline(brief, 0.004, 0.001, 0.004);
    assert_int_equal(limit_find(brief).kind, LIMIT_UNKNOWN);
    made_up_pipeline(profile, 1, 0.5, 1);
    profile->partial = true;
    assert_string_equal(text_of(NULL, profile), "");
    profile->partial = false;
    profile->format = "folded";
    assert_int_equal(limit_find(profile).kind, LIMIT_UNKNOWN);
}

TEST(a_diff_says_that_the_limit_moved_and_what_amdahl_promised)
{
    g_autoptr(Profile) before = profile_create("before"), after = profile_create("after");
    made_up_pipeline(before, 1, 1, 0.95);
    made_up_pipeline(after, 0.95, 0.25, 0.95);
    const char *text = text_of(before, after);
    assert_contains(text, "The limit moved, and is now thread indexer");
    assert_contains(text, "Before, the limit was thread main");
    assert_contains(text, "promised 40% less time; measured: 5% less");
    assert_contains(text_of(after, after), "Limit, as before: thread indexer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lock_that_is_nearly_always_held_is_the_limit),
        cmocka_unit_test(a_lock_with_room_is_not),
        cmocka_unit_test(a_lock_that_nobody_waits_for_is_not),
        cmocka_unit_test(a_lock_that_is_slow_to_change_hands_is_the_limit_though_often_free),
        cmocka_unit_test(hold_time_includes_fsync_and_counts_a_recursive_lock_once),
        cmocka_unit_test(readers_do_not_saturate_a_lock),
        cmocka_unit_test(the_cpus_are_the_limit_of_more_threads_than_they_can_run),
        cmocka_unit_test(the_chain_leads_to_the_busy_thread),
        cmocka_unit_test(a_chain_passes_through_threads_that_wait_themselves),
        cmocka_unit_test(threads_that_start_alike_but_work_differently_are_not_one_pool),
        cmocka_unit_test(a_wait_for_a_busy_thread_holds_work_up_and_a_parked_pool_does_not),
        cmocka_unit_test(a_server_that_waits_for_clients_is_limited_outside),
        cmocka_unit_test(a_program_that_sleeps_is_limited_by_a_timer),
        cmocka_unit_test(a_wait_inside_libc_is_not_taken_for_work),
        cmocka_unit_test(threads_that_take_turns_are_not_limited_outside),
        cmocka_unit_test(repetitions_give_the_median_of_the_commonest_limit),
        cmocka_unit_test(a_filtered_imported_or_very_short_profile_has_no_limit),
        cmocka_unit_test(a_diff_says_that_the_limit_moved_and_what_amdahl_promised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
