/* Closing a thread's aggregate, and narrowing it to a window, on made-up readings. */
#include "testing.h"

#include "base/each.h"
#include "base/name.h"
#include "input/dump/gaps.h"
#include "model/ledger.h"
#include "model/warning.h"
#include "model/window.h"

static const double period = 0.004;

static struct run *run;
static GPtrArray *readings, *warnings;

static int set_up(G_GNUC_UNUSED void **state)
{
    run = run_create();
    run->elapsed = 10;
    readings = g_ptr_array_new_with_free_func(thread_reading_destroy);
    warnings = warnings_create();
    return 0;
}

static int tear_down(G_GNUC_UNUSED void **state)
{
    run_destroy(run);
    g_ptr_array_unref(readings);
    g_ptr_array_unref(warnings);
    return 0;
}

static struct thread_reading *add_thread(double lifetime, double on_cpu)
{
    static const struct process process;
    struct thread thread = {
        .process = &process, .count = 1, .end = lifetime, .lifetime = lifetime, .on_cpu = on_cpu};
    struct thread_reading *reading = thread_reading_create(run_add_thread(run, &thread));
    g_ptr_array_add(readings, reading);
    return reading;
}

static struct site *add_site(struct thread_reading *reading, enum state state, double seconds,
                             double on_cpu)
{
    struct site site = {.state = state,
                        .thread = reading->thread,
                        .stack = stack_push_name(NULL, "f", false),
                        .seconds = seconds,
                        .on_cpu = on_cpu,
                        .samples = state_is_timed(state) ? 1 : seconds / period};
    struct site *added = run_add_site(run, &site);
    g_ptr_array_add(reading->sites, added);
    return added;
}

static struct site *add_samples(struct thread_reading *reading, enum state state, double seconds)
{
    return add_site(reading, state, seconds, seconds);
}

static double seconds_at(const char *function)
{
    double seconds = 0;
    FOR_EACH (struct site, site, run->sites)
        seconds += site->stack->frame->function == name_intern(function) ? site->seconds : 0;
    return seconds;
}

TEST(cpu_inside_a_timed_call_is_not_counted_twice)
{
    struct thread_reading *reading = add_thread(10, 5);
    add_site(reading, STATE_FSYNC, 6, 2);
    add_samples(reading, STATE_CPU, 3);
    ledger_close(run, readings, warnings);
    const double *ledger = reading->thread->ledger;
    assert_near(ledger[STATE_FSYNC], 6, 1e-9);
    assert_near(ledger[STATE_CPU], 3, 1e-9);
    assert_near(ledger[STATE_OTHER], 1, 1e-9);
    assert_near(seconds_at("[other]"), 1, 1e-9);
}

TEST(sampling_error_is_not_shown_as_unexplained_time)
{
    struct thread_reading *reading = add_thread(10, 6);
    add_site(reading, STATE_FSYNC, 6, 2.05);
    struct site *cpu = add_samples(reading, STATE_CPU, 3.95);
    ledger_close(run, readings, warnings);
    assert_near(reading->thread->ledger[STATE_OTHER], 0, 1e-9);
    assert_near(cpu->seconds, 4, 1e-9);
}

TEST(the_run_queue_gets_only_what_is_left)
{
    struct thread_reading *reading = add_thread(10, 2);
    reading->runqueue = 3;
    add_site(reading, STATE_LOCK, 7, 0);
    add_samples(reading, STATE_CPU, 2);
    ledger_close(run, readings, warnings);
    assert_near(reading->thread->ledger[STATE_RUNQUEUE], 1, 1e-9);
}

TEST(the_allocator_gets_unexplained_time_only_as_far_as_its_slow_calls_go)
{
    struct thread_reading *contended = add_thread(10, 6), *quiet = add_thread(10, 6);
    contended->slow_allocator = 5;
    struct site *site = add_samples(contended, STATE_ALLOCATOR, 6);
    add_samples(quiet, STATE_ALLOCATOR, 6);
    ledger_close(run, readings, warnings);
    assert_near(contended->thread->ledger[STATE_ALLOCATOR], 10, 1e-9);
    assert_near(site->seconds, 10, 1e-9);
    assert_near(site->on_cpu, 6, 1e-9);
    assert_near(quiet->thread->ledger[STATE_OTHER], 4, 1e-9);
}

TEST(short_threads_keep_the_weight_of_their_samples)
{
    for (int i = 0; i < 400; i++) {
        struct thread_reading *reading = add_thread(period / 4, period / 4);
        if (i % 4 == 0)
            add_samples(reading, i % 8 ? STATE_CPU : STATE_ALLOCATOR, period);
    }
    ledger_close(run, readings, warnings);
    double ledger[STATE_COUNT];
    run_ledger(run, ledger);
    assert_near(seconds_at("f"), 0.4, 1e-9);
    assert_near(seconds_at("[unsampled]"), 0, 1e-9);
    assert_near(ledger[STATE_CPU], 0.2, 1e-9);
    assert_near(ledger[STATE_ALLOCATOR], 0.2, 1e-9);
}

TEST(cpu_time_far_beyond_the_samples_is_shown_as_unsampled)
{
    add_samples(add_thread(10, 10), STATE_CPU, 4);
    ledger_close(run, readings, warnings);
    assert_near(seconds_at("f"), 4, 1e-9);
    assert_near(seconds_at("[unsampled]"), 6, 1e-9);
}

TEST(the_unsampled_share_is_of_cpu_time_in_every_state)
{
    add_samples(add_thread(10, 4), STATE_CPU, 1);
    add_samples(add_thread(10, 6), STATE_ALLOCATOR, 6);
    run->counters.cpu = 10;
    ledger_close(run, readings, warnings);
    gaps_warn_of_lost_detail(run, warnings);
    const struct warning *warning = warnings->pdata[warnings->len - 1];
    assert_contains(warning->message, "30% of the CPU time has no samples");
}

TEST(more_time_than_a_thread_lived_is_a_warning)
{
    add_site(add_thread(10, 0), STATE_IO, 12, 0);
    ledger_close(run, readings, warnings);
    assert_int_equal(warnings->len, 1);
    assert_int_equal(((struct warning *)warnings->pdata[0])->code, WARNING_OVER_ACCOUNTED);
}

TEST(a_window_clips_events_and_shares_out_the_rest)
{
    struct thread_reading *reading = add_thread(10, 4);
    reading->runqueue = 2;
    struct event events[] = {{add_site(reading, STATE_WAIT, 4, 0), 0, 4, 1},
                             {add_samples(reading, STATE_CPU, 4), 5, 4, 1000}};
    g_array_append_vals(run->events, events, G_N_ELEMENTS(events));
    ledger_close(run, readings, warnings);
    run_keep_window(run, 3, 7);
    const struct thread *thread = reading->thread;
    assert_near(run->elapsed, 4, 1e-9);
    assert_near(thread->lifetime, 4, 1e-9);
    assert_near(thread->ledger[STATE_WAIT], 1, 1e-9);
    assert_near(thread->ledger[STATE_CPU], 2, 1e-9);
    assert_near(thread->ledger[STATE_RUNQUEUE], 1, 1e-9);
    assert_near(events[1].site->samples, 500, 1e-6);
}

TEST(the_error_of_samples_among_calls_stays_with_them)
{
    struct thread_reading *reading = add_thread(5, 2);
    add_site(reading, STATE_WAIT, 4.3, 1);
    struct site *among_calls = add_samples(reading, STATE_CPU, 0.8);
    struct site *alone = add_samples(reading, STATE_CPU, 0.2);
    alone->undivided = 0.2;
    ledger_close(run, readings, warnings);
    assert_near(alone->seconds, 0.2, 0.005);
    assert_near(among_calls->seconds + alone->seconds, 0.7, 1e-9);
}

static struct site *add_blocked(struct thread_reading *reading, enum state state, double seconds)
{
    struct site *site = add_site(reading, state, seconds, 0);
    site->samples = seconds / period;
    g_ptr_array_add(reading->blocked,
                    g_ptr_array_steal_index(reading->sites, reading->sites->len - 1));
    return site;
}

TEST(the_watchers_samples_only_divide_an_exact_total)
{
    struct thread_reading *reading = add_thread(10, 0);
    add_blocked(reading, STATE_LOCK, 6.6);
    add_blocked(reading, STATE_IO, 4.4);
    ledger_close(run, readings, warnings);
    assert_near(reading->thread->ledger[STATE_LOCK], 6, 1e-9);
    assert_near(reading->thread->ledger[STATE_IO], 4, 1e-9);
}

TEST(time_that_the_watcher_missed_stays_unexplained)
{
    struct thread_reading *reading = add_thread(10, 0);
    add_blocked(reading, STATE_LOCK, 2);
    ledger_close(run, readings, warnings);
    assert_near(reading->thread->ledger[STATE_OTHER], 7.5, 1e-9);
}

TEST(the_ends_of_short_sleeps_go_where_the_watcher_saw_the_rest)
{
    struct thread_reading *reading = add_thread(10, 0);
    add_blocked(reading, STATE_LOCK, 4);
    reading->turns = 140000;
    ledger_close(run, readings, warnings);
    assert_near(reading->thread->ledger[STATE_LOCK], 10, 1e-9);
}

TEST(sleeps_in_timed_calls_explain_no_other_time)
{
    struct thread_reading *reading = add_thread(11, 0);
    add_site(reading, STATE_WAIT, 1, 0)->calls = reading->turns = 140000;
    add_blocked(reading, STATE_LOCK, 2);
    ledger_close(run, readings, warnings);
    assert_near(reading->thread->ledger[STATE_OTHER], 7.5, 1e-9);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(cpu_inside_a_timed_call_is_not_counted_twice),
        CASE(sampling_error_is_not_shown_as_unexplained_time),
        CASE(the_run_queue_gets_only_what_is_left),
        CASE(the_allocator_gets_unexplained_time_only_as_far_as_its_slow_calls_go),
        CASE(short_threads_keep_the_weight_of_their_samples),
        CASE(cpu_time_far_beyond_the_samples_is_shown_as_unsampled),
        CASE(the_unsampled_share_is_of_cpu_time_in_every_state),
        CASE(more_time_than_a_thread_lived_is_a_warning),
        CASE(the_error_of_samples_among_calls_stays_with_them),
        CASE(the_watchers_samples_only_divide_an_exact_total),
        CASE(time_that_the_watcher_missed_stays_unexplained),
        CASE(the_ends_of_short_sleeps_go_where_the_watcher_saw_the_rest),
        CASE(sleeps_in_timed_calls_explain_no_other_time),
        CASE(a_window_clips_events_and_shares_out_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
