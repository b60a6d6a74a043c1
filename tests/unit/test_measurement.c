/* The arithmetic of an experiment, and when it is void, on made-up launches. */
#include "testing.h"

#include "base/name.h"
#include "classify/classify.h"
#include "made_up.h"
#include "predict/measurement.h"

#include <math.h>

struct launch {
    double parse, store, waiting; /* seconds of one thread; the last is for a client */
};

static struct profile *launched(struct launch launch)
{
    struct profile *profile = profile_create("run");
    struct run *run = made_up_run(profile, launch.parse + launch.store + launch.waiting);
    struct thread *thread = made_up_thread(run, "worker");
    made_up_site(run, thread, STATE_CPU, "main;parse", launch.parse);
    made_up_site(run, thread, STATE_CPU, "main;store", launch.store);
    made_up_site(run, thread, STATE_IDLE, "main;poll", launch.waiting);
    classify(profile, NULL);
    return profile;
}

static struct measurement *measured_against(const struct profile *plain, double cut,
                                            struct launch in_control, struct launch in_treatment,
                                            double target_samples)
{
    g_autoptr(Profile) control = launched(in_control);
    g_autoptr(Profile) treatment = launched(in_treatment);
    g_autoptr(Prediction) prediction =
        prediction_create(plain, &(struct speedup){name_intern("parse"), cut}, 1);
    struct measurement *measurement = measurement_create(plain, prediction);
    for (unsigned pair = 0; pair < 2; pair++)
        measurement_add_round(measurement,
                              (struct measured_launch[]){{.run = plain->runs->pdata[0]},
                                                         {.run = control->runs->pdata[0]},
                                                         {.run = treatment->runs->pdata[0]}});
    measurement_conclude(measurement, prediction, target_samples);
    return measurement;
}

static struct measurement *measured(double cut, const struct launch launches[ARM_COUNT])
{
    g_autoptr(Profile) plain = launched(launches[ARM_PLAIN]);
    return measured_against(plain, cut, launches[ARM_CONTROL], launches[ARM_TREATMENT], 1000);
}

TEST(the_change_is_the_treatment_against_the_control)
{
    g_autoptr(Measurement) measurement =
        measured(0.75, (struct launch[]){{1, 1, 0}, {4, 4, 0}, {1, 4, 0}});
    assert_near(measurement->stretch, 4, 1e-9);
    assert_near(measurement->change, -0.375, 1e-9);
    assert_true(measurement->low < -0.375 && measurement->high > -0.375); /* by the samples alone */
}

TEST(time_that_could_not_be_slowed_is_put_back)
{
    g_autoptr(Measurement) measurement =
        measured(0.75, (struct launch[]){{1, 1, 0.5}, {4, 4, 0.5}, {1, 4, 0.5}});
    assert_near(measurement->change, -0.3, 1e-9);
}

TEST(a_whole_cut_is_scaled_up_from_what_can_be_tried)
{
    g_autoptr(Measurement) measurement =
        measured(1, (struct launch[]){{1, 1, 0}, {20, 20, 0}, {1, 20, 0}});
    assert_near(measurement->stretch, 20, 1e-9);
    assert_near(measurement->change, -0.5, 1e-9);
}

TEST(the_interval_allows_that_the_controls_excess_was_the_functions_alone)
{
    g_autoptr(Measurement) measurement =
        measured(0.75, (struct launch[]){{1, 1, 0}, {5, 4, 0}, {1, 4, 0}});
    assert_near(measurement->change, 5.0 / 9 - 1, 1e-9);
    assert_true(measurement->high >= -0.375 && measurement->low > -0.47);
}

TEST(a_steady_load_is_void_even_if_the_program_was_nearly_always_busy)
{
    g_autoptr(Measurement) measurement =
        measured(0.75, (struct launch[]){{1, 1, 0.2}, {4, 4, 0}, {1, 4, 0}});
    assert_true(warnings_have(measurement->voids, WARNING_PACED) && isnan(measurement->change));
}

TEST(a_wait_in_one_plain_launch_does_not_show_that_the_program_is_paced)
{
    g_autoptr(Measurement) measurement =
        measured(0.75, (struct launch[]){{1, 1, 0}, {4, 4, 0}, {1, 4, 0}});
    g_autoptr(Profile) plain = launched((struct launch){1, 1, 0.5});
    g_autoptr(Profile) slowed = launched((struct launch){4, 4, 0});
    const struct run *run = slowed->runs->pdata[0];
    measurement_add_round(
        measurement,
        (struct measured_launch[]){{.run = plain->runs->pdata[0]}, {.run = run}, {.run = run}});
    assert_false(measurement_is_void(measurement));
}

TEST(a_control_that_takes_far_too_long_is_void)
{
    g_autoptr(Measurement) measurement =
        measured(0.5, (struct launch[]){{1, 1, 0}, {2, 4, 0}, {1, 4, 0}});
    assert_true(warnings_have(measurement->voids, WARNING_UNSEEN_WAITS) &&
                isnan(measurement->change));
}

/* Two rounds of a cut of 75% in half of 2 s of computing. A launch takes `by` times as long. */
static struct measurement *measured_on_a_slower_machine(const double by[ARM_COUNT], bool is_server)
{
    const struct launch asked[] = {{1, 1, 0}, {4, 4, 0}, {1, 4, 0}};
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_destroy);
    struct measured_launch launches[ARM_COUNT];
    for (enum arm arm = 0; arm < ARM_COUNT; arm++) {
        struct profile *profile =
            launched((struct launch){asked[arm].parse * by[arm], asked[arm].store * by[arm], 0});
        g_ptr_array_add(profiles, profile);
        struct run *run = profile->runs->pdata[0];
        run->is_server = is_server;
        launches[arm] = (struct measured_launch){run, 2 * by[arm], run->elapsed - 2 * by[arm]};
    }
    g_autoptr(Prediction) prediction =
        prediction_create(profiles->pdata[0], &(struct speedup){name_intern("parse"), 0.75}, 1);
    struct measurement *measurement = measurement_create(profiles->pdata[0], prediction);
    measurement_add_round(measurement, launches);
    measurement_add_round(measurement, launches);
    measurement_conclude(measurement, prediction, 1000);
    return measurement;
}

TEST(the_machines_speed_is_taken_out_of_the_change)
{
    g_autoptr(Measurement) measurement =
        measured_on_a_slower_machine((double[]){1, 1.5, 0.8}, false);
    assert_near(measurement->change, -0.375, 1e-9);
    assert_near(measurement->slowed_share, 1, 1e-9);
}

TEST(a_faster_machine_is_not_taken_for_time_that_could_not_be_slowed)
{
    g_autoptr(Measurement) measurement =
        measured_on_a_slower_machine((double[]){1, 0.8, 0.8}, true);
    assert_near(measurement->change, -0.375, 1e-9);
    assert_true(measurement->high >= -0.3);
}

TEST(a_control_that_always_computes_less_is_paced_by_a_clock)
{
    g_autoptr(Measurement) measurement =
        measured_on_a_slower_machine((double[]){1, 0.25, 0.4}, false);
    assert_true(warnings_have(measurement->voids, WARNING_PACED));
}

TEST(a_paced_control_is_void_however_unevenly_the_machine_lets_it_compute)
{
    g_autoptr(Profile) profile = launched((struct launch){1, 1, 0});
    const struct run *run = profile->runs->pdata[0];
    g_autoptr(Prediction) prediction =
        prediction_create(profile, &(struct speedup){name_intern("parse"), 0.75}, 1);
    g_autoptr(Measurement) measurement = measurement_create(profile, prediction);
    const double computing[] = {2, 1, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(computing); i++)
        measurement_add_round(
            measurement,
            (struct measured_launch[]){{run, computing[i], 0}, {run, 0.5, 1.5}, {run, 0.8, 1.2}});
    assert_true(measurement_is_void(measurement));
}

static bool has_fixed_computing(const char *other_path, enum state other_state, bool is_server)
{
    g_autoptr(Profile) profile = launched((struct launch){1, 1, 0});
    struct run *run = profile->runs->pdata[0];
    run->is_server = is_server;
    made_up_site(run, made_up_thread(run, "other"), other_state, other_path, 2);
    classify(profile, NULL);
    g_autoptr(Prediction) prediction =
        prediction_create(profile, &(struct speedup){name_intern("parse"), 0.5}, 1);
    g_autoptr(Measurement) measurement = measurement_create(profile, prediction);
    return measurement->has_fixed_computing;
}

TEST(only_a_thread_that_works_alone_surely_computes_the_same)
{
    assert_true(has_fixed_computing("watch;poll", STATE_IDLE, false));
    assert_false(has_fixed_computing("watch;poll", STATE_IDLE, true));
    assert_false(has_fixed_computing("spin", STATE_CPU, false));
    assert_false(has_fixed_computing("parse;poll", STATE_IDLE, false));
}

/* The margin for a function that takes half of a run in this state, and is sampled 25 times. */
static double margin_by_samples(enum state state)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 2);
    struct thread *thread = made_up_thread(run, "worker");
    struct site *site = made_up_site(run, thread, state, "main;parse", 1);
    site->on_cpu = state == STATE_CPU ? 1 : 0.1;
    made_up_site(run, thread, STATE_CPU, "main;store", 1);
    classify(profile, NULL);
    g_autoptr(Measurement) measurement =
        measured_against(profile, 0.5, (struct launch){2, 2, 0}, (struct launch){1, 2, 0}, 25);
    return measurement->high - measurement->change;
}

TEST(few_samples_widen_the_interval_only_for_the_time_that_is_sampled)
{
    assert_near(margin_by_samples(STATE_CPU), 0.071, 0.001);
    assert_near(margin_by_samples(STATE_FSYNC), 0.0095, 0.001);
}

static bool is_void_behind_unseen_lock(double cut)
{
    g_autoptr(Profile) profile = profile_create("run");
    struct run *run = made_up_run(profile, 1);
    struct thread *thread = made_up_thread(run, "worker");
    made_up_site(run, thread, STATE_CPU, "main;parse", 0.8);
    made_up_site(run, thread, STATE_CPU, "main;store", 0.15);
    made_up_site(run, thread, STATE_ALLOCATOR, "main;store;malloc", 0.05)->on_cpu = 0;
    classify(profile, NULL);
    g_autoptr(Prediction) prediction =
        prediction_create(profile, &(struct speedup){name_intern("parse"), cut}, 1);
    g_autoptr(Measurement) measurement = measurement_create(profile, prediction);
    return warnings_have(measurement->voids, WARNING_UNSEEN_WAITS);
}

TEST(an_unseen_lock_is_weighed_against_the_work_that_would_be_left)
{
    assert_false(is_void_behind_unseen_lock(0.2));
    assert_true(is_void_behind_unseen_lock(0.5)); /* 0.05 s of waiting becomes 0.08 s */
    assert_true(is_void_behind_unseen_lock(0.9));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_change_is_the_treatment_against_the_control),
        cmocka_unit_test(time_that_could_not_be_slowed_is_put_back),
        cmocka_unit_test(a_whole_cut_is_scaled_up_from_what_can_be_tried),
        cmocka_unit_test(the_interval_allows_that_the_controls_excess_was_the_functions_alone),
        cmocka_unit_test(the_machines_speed_is_taken_out_of_the_change),
        cmocka_unit_test(a_faster_machine_is_not_taken_for_time_that_could_not_be_slowed),
        cmocka_unit_test(a_control_that_always_computes_less_is_paced_by_a_clock),
        cmocka_unit_test(a_paced_control_is_void_however_unevenly_the_machine_lets_it_compute),
        cmocka_unit_test(only_a_thread_that_works_alone_surely_computes_the_same),
        cmocka_unit_test(few_samples_widen_the_interval_only_for_the_time_that_is_sampled),
        cmocka_unit_test(a_steady_load_is_void_even_if_the_program_was_nearly_always_busy),
        cmocka_unit_test(a_wait_in_one_plain_launch_does_not_show_that_the_program_is_paced),
        cmocka_unit_test(a_control_that_takes_far_too_long_is_void),
        cmocka_unit_test(an_unseen_lock_is_weighed_against_the_work_that_would_be_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
