/* What the agent and the collector share: the settings, and the latency histogram's buckets. */
#include "testing.h"

#include <shiftprof_histogram.h>
#include <shiftprof_settings.h>

static struct settings taken(const char *entry)
{
    struct settings settings = settings_defaults();
    assert_null(settings_take(&settings, entry));
    return settings;
}

TEST(sizes_take_units)
{
    assert_int_equal(taken("SHIFTPROF_SIZE=131072").size, 128 << 10);
    assert_int_equal(taken("SHIFTPROF_SIZE=2m").size, 2 << 20);
    assert_int_equal(taken("SHIFTPROF_SIZE=64MiB").size, 64 << 20);
    assert_int_equal(taken("SHIFTPROF_RUN_SIZE=3T").run_size, 3ULL << 40);
    assert_int_equal(taken("SHIFTPROF_SIZE=").size, 64 << 20);
}

TEST(wrap_takes_lists_aliases_and_removals)
{
    const unsigned lock = 1U << STATE_LOCK, allocator = 1U << STATE_ALLOCATOR;
    assert_int_equal(taken("SHIFTPROF_WRAP=none").wrapped_states, 0);
    assert_int_equal(taken("SHIFTPROF_WRAP=mutex, malloc").wrapped_states, lock | allocator);
    assert_int_equal(taken("SHIFTPROF_WRAP=all,-allocator").wrapped_states,
                     STATES_WRAPPED & ~allocator);
    assert_int_equal(taken("SHIFTPROF_WRAP=-lock").wrapped_states, STATES_WRAPPED & ~lock);
}

TEST(a_bad_setting_changes_nothing_and_names_the_fix)
{
    static const char *const entries[] = {
        "SHIFTPROF_SIZE=1K",    "SHIFTPROF_SIZE=17G",
        "SHIFTPROF_SIZE=1.5M",  "SHIFTPROF_SIZE=M",
        "SHIFTPROF_HZ=-1",      "SHIFTPROF_HZ=10001",
        "SHIFTPROF_WRAP=cpu",   "SHIFTPROF_WRAP=lock,mutx",
        "SHIFTPROF_LABELS=a",   "SHIFTPROF_LABELS==b",
        "SHIFTPROF_OUTPUT=dir", "SHIFTPROF_RUN_SIZE=99999999999999999999",
    };
    const struct settings defaults = settings_defaults();
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        struct settings settings = defaults;
        assert_non_null(settings_take(&settings, entries[i]));
        assert_memory_equal(&settings, &defaults, sizeof settings);
    }
}

TEST(buckets_tile_all_durations)
{
    for (unsigned bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        assert_int_equal(histogram_bucket(histogram_bucket_start(bucket)), bucket);
        assert_int_equal(histogram_bucket(histogram_bucket_start(bucket + 1) - 1), bucket);
    }
    assert_int_equal(histogram_bucket(UINT64_MAX), HISTOGRAM_BUCKETS - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_take_units),
        cmocka_unit_test(wrap_takes_lists_aliases_and_removals),
        cmocka_unit_test(a_bad_setting_changes_nothing_and_names_the_fix),
        cmocka_unit_test(buckets_tile_all_durations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
