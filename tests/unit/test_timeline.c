#include "classify/threads.h"
#include "made_up.h"
#include "testing.h"

#include "aggregate/timeline.h"

static void add_event(struct run *run, const struct site *site, double start, double seconds,
                      unsigned count)
{
    struct event event = {site, start, seconds, count};
    g_array_append_val(run->events, event);
}

static struct site *add_waiter(struct run *run, enum state state, double seconds)
{
    return made_up_site(run, made_up_thread(run, "worker"), state, "main;call", seconds);
}

static double share_at(const struct timeline *timeline, unsigned slice, enum state state)
{
    return ((struct lane *)timeline->lanes->pdata[0])->shares[slice][state];
}

TEST(a_long_wait_fills_the_slices_that_it_spans)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    add_event(run, add_waiter(run, STATE_LOCK, 0.22), 0.15, 0.22, 1);
    g_autoptr(Timeline) timeline = timeline_create(run, 10, 1);
    const double wanted[] = {0, 0.5, 1, 0.7, 0};
    assert_int_equal(timeline->slices, 10);
    for (unsigned slice = 0; slice < G_N_ELEMENTS(wanted); slice++)
        assert_near(share_at(timeline, slice, STATE_LOCK), wanted[slice], 1e-9);
}

TEST(merged_calls_are_spread_over_the_grain_which_bounds_the_slices)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    add_event(run, add_waiter(run, STATE_FSYNC, 0.004), 0.005, 0.004, 8);
    g_autoptr(Timeline) timeline = timeline_create(run, 1000, 1);
    assert_int_equal(timeline->slices, 100);
    assert_near(share_at(timeline, 0, STATE_FSYNC), 0.2, 1e-9);
    assert_near(share_at(timeline, 1, STATE_FSYNC), 0.2, 1e-9);
}

TEST(a_slice_never_holds_more_than_its_length)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    struct thread *thread = made_up_thread(run, "worker");
    add_event(run, made_up_site(run, thread, STATE_CPU, "main", 0.05), 0, 0.05, 1);
    add_event(run, made_up_site(run, thread, STATE_IO, "main;read", 0.1), 0, 0.1, 1);
    g_autoptr(Timeline) timeline = timeline_create(run, 10, 1);
    assert_near(share_at(timeline, 0, STATE_CPU), 1.0 / 3, 1e-9);
    assert_near(share_at(timeline, 0, STATE_IO), 2.0 / 3, 1e-9);
}

TEST(it_covers_only_what_a_wrapped_ring_kept)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 10);
    struct site *site = add_waiter(run, STATE_LOCK, 5);
    run->events_from = 8;
    add_event(run, site, 1, 2, 1);
    add_event(run, site, 7, 1.5, 1);
    add_event(run, site, 9.75, 1, 1);
    threads_classify(run);
    g_autoptr(Timeline) timeline = timeline_create(run, 2, 1);
    assert_near(timeline->from, 8, 0);
    assert_near(share_at(timeline, 0, STATE_LOCK), 0.5, 1e-9);
    assert_near(share_at(timeline, 1, STATE_LOCK), 0.25, 1e-9);
}

TEST(the_busiest_threads_get_the_lanes_and_no_events_give_none)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    struct site *parked = add_waiter(run, STATE_IDLE, 1), *busy = add_waiter(run, STATE_IO, 1);
    assert_null(timeline_create(run, 10, 1));
    add_event(run, parked, 0, 1, 1);
    add_event(run, busy, 0, 1, 1);
    threads_classify(run);
    g_autoptr(Timeline) timeline = timeline_create(run, 10, 1);
    assert_int_equal(timeline->lanes->len, 1);
    assert_near(share_at(timeline, 5, STATE_IO), 1, 1e-9);
    assert_near(share_at(timeline, 5, STATE_IDLE), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_wait_fills_the_slices_that_it_spans),
        cmocka_unit_test(merged_calls_are_spread_over_the_grain_which_bounds_the_slices),
        cmocka_unit_test(a_slice_never_holds_more_than_its_length),
        cmocka_unit_test(it_covers_only_what_a_wrapped_ring_kept),
        cmocka_unit_test(the_busiest_threads_get_the_lanes_and_no_events_give_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
