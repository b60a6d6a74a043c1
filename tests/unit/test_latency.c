#include "sides.h"

#include "report/words.h"

static void add_detail(struct op *op, struct site *site, double latency, double seconds)
{
    site->op = op->name;
    struct op_detail detail = {
        site, histogram_bucket((uint64_t)(latency * 1e9)) / HISTOGRAM_BAND_BUCKETS, seconds};
    g_array_append_val(op->details, detail);
}

/* 4,000 requests of 1 ms, of which 80 also stall. */
static struct run *add_requests(struct profile *profile, double stall)
{
    struct run *run = run_from_text(
        profile, "main cpu main;render 4\nmain fsync main;commit;fsync %g", 80 * stall);
    struct op *op = run_add_op(run, name_intern("request"), NULL);
    made_up_latencies(op, 0.001, 3920);
    made_up_latencies(op, 0.001 + stall, 80);
    add_detail(op, site_at(run, 0), 0.001, 3.92);
    add_detail(op, site_at(run, 0), 0.001 + stall, 0.08);
    add_detail(op, site_at(run, 1), 0.001 + stall, 80 * stall);
    return run;
}

TEST(percentiles_come_from_merged_histograms_and_say_when_they_lack_data)
{
    g_autoptr(Profile) profile = profile_create("a");
    add_requests(profile, 0.008);
    add_requests(profile, 0.008);
    g_autoptr(GPtrArray) latencies = latencies_find(profile);
    const struct latency *request = latencies->pdata[0];
    assert_near(request->count, 4000, 0);
    assert_near(request->seconds[STATISTIC_P50], 0.001, 0.00003);
    assert_near(request->seconds[STATISTIC_P99], 0.009, 0.0003);
    assert_near(request->on_cpu, 0.001, 1e-9);
    assert_true(latency_is_settled(request, STATISTIC_P99));
    assert_false(latency_is_settled(request, STATISTIC_P999));
}

TEST(the_tail_is_explained_by_what_slow_ops_did)
{
    g_autoptr(Profile) profile = profile_create("a");
    add_requests(profile, 0.008);
    g_autoptr(GPtrArray) latencies = latencies_find(profile);
    assert_string_equal(words_tail(latencies->pdata[0]),
                        "the slowest 1% took 9.00 ms, 1.00 ms of it on CPU; 8.00 ms was fsync time "
                        "in commit; 1.00 ms was CPU time in render");
}

TEST(the_parts_of_a_tail_do_not_exceed_it)
{
    g_autoptr(Profile) profile = profile_create("a");
    struct run *run = add_requests(profile, 0.008);
    add_detail(run->ops->pdata[0], site_at(run, 0), 0.009, 0.32);
    g_autoptr(GPtrArray) latencies = latencies_find(profile);
    assert_near(((struct latency *)latencies->pdata[0])->tail.on_cpu, 0.001, 0.0001);
}

TEST(a_percentile_can_be_the_outcome)
{
    g_autoptr(Pair) pair = pair_create();
    for (int i = 0; i < 4; i++) {
        add_requests(pair->a, 0.008 + 0.0002 * i)->started = 2 * i;
        add_requests(pair->b, 0.002)->started = 2 * i + 1;
    }
    pair->options.outcome.metric =
        (struct metric){METRIC_LATENCY, name_intern("request"), STATISTIC_P99};
    assert_contains(pair_screen(pair), "Latency of request, p99");
    assert_int_equal(pair->comparison->outcome.verdict, VERDICT_FASTER);
    const struct op_change *change = pair->comparison->ops->pdata[0];
    assert_int_equal(change->outcomes[STATISTIC_P50].verdict, VERDICT_UNCHANGED);
}

static void add_labelled(struct profile *profile, const char *version, uint64_t reads,
                         uint64_t writes)
{
    struct run *run = run_from_text(profile, "main cpu main 1");
    const char *op = name_intern("request");
    made_up_latencies(run_add_op(run, op, name_printf("kind=read,version=%s", version)), 0.001,
                      reads);
    made_up_latencies(run_add_op(run, op, name_printf("kind=write,version=%s", version)), 0.01,
                      writes);
}

TEST(labels_are_told_apart_and_their_mix_compared)
{
    g_autoptr(Pair) same = pair_create();
    add_labelled(same->a, "1", 900, 100);
    add_labelled(same->b, "2", 890, 110);
    assert_string_equal(pair_warnings(same), "");
    const struct latency *request = same->comparison->sides[SIDE_A].latencies->pdata[0];
    assert_int_equal(request->by_labels->len, 2);

    g_autoptr(Pair) different = pair_create();
    add_labelled(different->a, "1", 900, 100);
    add_labelled(different->b, "2", 500, 500);
    assert_contains(pair_screen(different), "kind=read was 90% of the ops before and 50% after");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_come_from_merged_histograms_and_say_when_they_lack_data),
        cmocka_unit_test(the_tail_is_explained_by_what_slow_ops_did),
        cmocka_unit_test(the_parts_of_a_tail_do_not_exceed_it),
        cmocka_unit_test(a_percentile_can_be_the_outcome),
        cmocka_unit_test(labels_are_told_apart_and_their_mix_compared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
