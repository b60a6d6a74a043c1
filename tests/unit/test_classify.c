#include "testing.h"

#include "base/name.h"
#include "classify/activity.h"
#include "classify/blame.h"
#include "classify/classify.h"
#include "sides.h"

static enum activity activity_of_call(enum state state, const char *call)
{
    return site_activity(&(struct site){.state = state, .call = name_intern(call)});
}

TEST(a_call_means_what_its_table_says)
{
    assert_int_equal(activity_of_call(STATE_IDLE, "system"), ACTIVITY_JOIN);
    assert_int_equal(activity_of_call(STATE_IDLE, "pclose"), ACTIVITY_JOIN);
    assert_int_equal(activity_of_call(STATE_IDLE, "clock_nanosleep"), ACTIVITY_TIMER);
    assert_int_equal(activity_of_call(STATE_IDLE, "ppoll"), ACTIVITY_PEER);
    assert_int_equal(activity_of_call(STATE_WAIT, "sem_timedwait"), ACTIVITY_TIMER);
    assert_int_equal(activity_of_call(STATE_FSYNC, "write"), ACTIVITY_STORAGE);
    assert_int_equal(activity_of_call(STATE_IDLE, "join_or_sleep"), ACTIVITY_PEER);
}

TEST(running_in_a_socket_call_is_work_and_blocking_there_is_not)
{
    g_autoptr(Pair) pair = pair_create();
    const double running[] = {3, 1};
    FOR_EACH_SIDE (side) {
        struct run *run = run_from_text(side ? pair->b : pair->a,
                                        "main io main;reply;send 9\nmain cpu main;parse 1\n");
        site_at(run, 0)->on_channel = true;
        site_at(run, 0)->on_cpu = running[side];
    }
    const struct comparison *comparison = pair_compare(pair);
    const struct finding *saving = comparison->findings.shrank->pdata[0];
    assert_near(comparison->aggregate->working[SIDE_A], 4, 1e-9);
    assert_string_equal(saving->hotspot.function, "reply");
    assert_near(saving->hotspot.change, -2, 1e-9);
}

/* The function that is blamed for the first line. */
static const char *blamed(const char *lines)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = run_from_text(profile, "%s", lines);
    classify(profile, NULL);
    return stack_blamed_function(site_at(run, 0)->stack);
}

TEST(a_thin_wrapper_is_known_by_what_it_does)
{
    assert_string_equal(blamed("main lock main;get;enter;pthread_mutex_lock 1\n"
                               "main lock main;put;enter;pthread_mutex_lock 1\n"),
                        "get");
    assert_string_equal(blamed("main lock main;get;guard;enter;pthread_mutex_lock 1\n"
                               "main lock main;put;guard;enter;pthread_mutex_lock 1\n"),
                        "get");
}

TEST(a_function_is_no_wrapper_for_its_name)
{
    assert_string_equal(blamed("main lock main;lock_table;pthread_mutex_lock 1\n"), "lock_table");
    assert_string_equal(blamed("main lock main;get;Mutex::Lock;pthread_mutex_lock 1\n"
                               "main cpu main;put;Mutex::Lock 1\n"),
                        "Mutex::Lock");
}

TEST(a_function_that_takes_a_lock_and_releases_it_is_no_wrapper)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = run_from_text(profile, "main lock main;get;count;pthread_mutex_lock 1\n"
                                             "main lock main;put;count;pthread_mutex_lock 1\n");
    site_at(run, 0)->peer_stack = made_up_stack("main;put;count");
    classify(profile, NULL);
    assert_string_equal(stack_blamed_function(site_at(run, 0)->stack), "count");
}

TEST(only_a_name_made_of_parts_splits)
{
    const char *what, *function;
    assert_false(name_split(name_intern("lock in step"), &what, &function));
    assert_true(name_split(name_within("lock", "store"), &what, &function));
    assert_string_equal(function, "store");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_means_what_its_table_says),
        cmocka_unit_test(running_in_a_socket_call_is_work_and_blocking_there_is_not),
        cmocka_unit_test(a_thin_wrapper_is_known_by_what_it_does),
        cmocka_unit_test(a_function_is_no_wrapper_for_its_name),
        cmocka_unit_test(a_function_that_takes_a_lock_and_releases_it_is_no_wrapper),
        cmocka_unit_test(only_a_name_made_of_parts_splits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
