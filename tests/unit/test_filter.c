#include "made_up.h"
#include "testing.h"

#include "aggregate/paths.h"
#include "base/each.h"
#include "base/name.h"
#include "export/folded.h"
#include "select/filter.h"
#include "select/grouping.h"
#include "select/range.h"

static struct site *add_site(struct run *run, struct thread *thread, enum state state,
                             const char *path, double seconds, const char *labels)
{
    struct site *site = made_up_site(run, thread, state, path, seconds);
    site->labels = name_intern(labels);
    g_array_append_val(run->events, ((struct event){site, 0, seconds, 1}));
    return site;
}

/* Two threads of two seconds each, on different shards. */
static struct profile *two_shards(void)
{
    struct profile *profile = profile_create("app");
    struct run *run = made_up_run(profile, 2);
    struct thread *reader = made_up_thread(run, "reader"), *writer = made_up_thread(run, "writer");
    run->work = 100;
    add_site(run, reader, STATE_CPU, "main;parse;lex", 1.5, "shard=1,v=1");
    struct site *wait = add_site(run, reader, STATE_LOCK, "main;store;lock", 0.5, "shard=1,v=1");
    wait->lock = made_up_lock(run, "store_mutex");
    wait->peer_thread = writer;
    wait->peer_stack = made_up_stack("main;store;guard");
    add_site(run, writer, STATE_CPU, "main;store", 0.75, "shard=2,v=1");
    struct site *sync =
        add_site(run, writer, STATE_FSYNC, "main;store;commit;fsync", 1.25, "shard=2,v=1");
    struct op *op = run_add_op(run, name_intern("request"), sync->labels);
    g_array_append_val(op->details, ((struct op_detail){sync, 1, 1}));
    return profile;
}

static struct run *first_run(const struct profile *profile)
{
    return profile->runs->pdata[0];
}

static void assert_folded(const struct profile *profile, const char *expected)
{
    g_autofree char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    g_autoptr(GPtrArray) paths = paths_total(profile, NULL);
    folded_write(out, paths, 1, true);
    fclose(out);
    assert_string_equal(text, expected);
}

static void assert_consistent(const struct run *run)
{
    double ledger[STATE_COUNT], lifetimes = 0;
    run_ledger(run, ledger);
    FOR_EACH (struct thread, thread, run->threads)
        lifetimes += thread->lifetime;
    FOR_EACH (struct site, site, run->sites) {
        ledger[site->state] -= site->seconds;
        lifetimes -= site->seconds;
        assert_true(g_ptr_array_find(run->threads, site->thread, NULL));
        assert_true(!site->peer_thread || g_ptr_array_find(run->threads, site->peer_thread, NULL));
    }
    for (enum state state = 0; state < STATE_COUNT; state++)
        assert_near(ledger[state], 0, 1e-9);
    assert_near(lifetimes, 0, 1e-9);
    assert_int_equal(run->events->len, run->sites->len);
    for (unsigned i = 0; i < run->events->len; i++)
        assert_true(
            g_ptr_array_find(run->sites, g_array_index(run->events, struct event, i).site, NULL));
    FOR_EACH (struct op, op, run->ops)
        for (unsigned i = 0; i < op->details->len; i++)
            assert_true(g_ptr_array_find(
                run->sites, g_array_index(op->details, struct op_detail, i).site, NULL));
}

/* Applies the filter to two_shards(), and deinitialises it. */
static struct profile *filtered(struct filter *filter)
{
    struct profile *profile = two_shards();
    assert_true(filter_apply(filter, profile, NULL));
    filter_deinit(filter);
    assert_consistent(first_run(profile));
    return profile;
}

static struct filter new_filter(void)
{
    struct filter filter;
    filter_init(&filter);
    return filter;
}

static void add_pattern(GPtrArray *patterns, const char *text)
{
    g_ptr_array_add(patterns, pattern_create(text, NULL));
}

TEST(an_empty_filter_changes_nothing)
{
    struct filter filter = new_filter();
    g_autoptr(Profile) profile = filtered(&filter);
    assert_false(profile->partial);
    assert_int_equal(first_run(profile)->sites->len, 4);
}

TEST(states_are_listed_or_taken_away)
{
    unsigned states;
    assert_true(filter_parse_states("mutex,fsync", &states, NULL));
    assert_int_equal(states, 1U << STATE_LOCK | 1U << STATE_FSYNC);
    assert_true(filter_parse_states("-idle,-wait", &states, NULL));
    assert_int_equal(states, STATES_ALL & ~(1U << STATE_IDLE | 1U << STATE_WAIT));
    assert_false(filter_parse_states("-all", &states, NULL));
    g_autoptr(GError) error = NULL;
    assert_false(filter_parse_states("fsnyc", &states, &error));
    assert_contains(error->message, "Did you mean 'fsync'?");
}

TEST(a_state_filter_drops_threads_that_were_never_in_it)
{
    struct filter filter = new_filter();
    filter.states = 1U << STATE_LOCK;
    g_autoptr(Profile) profile = filtered(&filter);
    assert_folded(profile, "main;store;lock 500000\n");
    assert_int_equal(first_run(profile)->threads->len, 1);
    assert_true(profile->partial);
}

TEST(whole_rows_keep_the_kernels_figure)
{
    g_autoptr(Profile) profile = two_shards();
    struct thread *reader = first_run(profile)->threads->pdata[0];
    reader->ledger[STATE_CPU] = 1.52;
    struct filter filter = new_filter();
    filter.states = 1U << STATE_CPU;
    assert_true(filter_apply(&filter, profile, NULL));
    filter_deinit(&filter);
    assert_near(reader->lifetime, 1.52, 0);
}

TEST(threads_go_by_name_or_id)
{
    static const char *const spellings[] = {"^wri", "101"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        struct filter filter = new_filter();
        add_pattern(filter.threads, spellings[i]);
        g_autoptr(Profile) profile = filtered(&filter);
        assert_folded(profile, "main;store 750000\nmain;store;commit;fsync 1250000\n");
    }
}

TEST(focus_and_ignore_look_at_the_whole_path)
{
    struct filter filter = new_filter();
    add_pattern(filter.focus, "store");
    add_pattern(filter.ignore, "commit");
    g_autoptr(Profile) profile = filtered(&filter);
    assert_folded(profile, "main;store 750000\nmain;store;lock 500000\n");
}

TEST(hidden_frames_keep_their_time_and_still_match_focus)
{
    struct filter filter = new_filter();
    add_pattern(filter.focus, "lex|lock");
    add_pattern(filter.hide, "main|parse|lex|guard");
    g_autoptr(Profile) profile = filtered(&filter);
    assert_folded(profile, "[hidden] 1500000\nstore;lock 500000\n");
    const struct site *wait = first_run(profile)->sites->pdata[1];
    assert_string_equal(stack_function(wait->peer_stack), "store");
}

TEST(a_threads_label_takes_its_ops_but_not_the_runs_work)
{
    struct filter filter = new_filter();
    assert_true(label_query_add(&filter.where, "shard=1", NULL));
    g_autoptr(Profile) profile = filtered(&filter);
    assert_folded(profile, "main;parse;lex 1500000\nmain;store;lock 500000\n");
    assert_int_equal(first_run(profile)->ops->len, 0);
    assert_true(isnan(first_run(profile)->work));
}

TEST(values_of_one_key_are_alternatives)
{
    struct filter filter = new_filter();
    assert_true(label_query_add(&filter.where, "shard=1,v=1,shard=2", NULL));
    g_autoptr(Profile) profile = filtered(&filter);
    assert_false(profile->partial);
    assert_near(first_run(profile)->work, 100, 0);
}

TEST(runs_without_the_label_do_not_dilute_the_mean)
{
    g_autoptr(Profile) profile = two_shards();
    struct run *other = made_up_run(profile, 1);
    add_site(other, made_up_thread(other, "reader"), STATE_CPU, "main", 1, "v=2");
    struct filter filter = new_filter();
    assert_true(label_query_add(&filter.where, "v=2", NULL));
    assert_true(filter_apply(&filter, profile, NULL));
    assert_folded(profile, "main 1000000\n");

    g_autoptr(GError) error = NULL;
    assert_true(label_query_add(&filter.where, "zone=b", NULL));
    assert_false(filter_apply(&filter, profile, &error));
    assert_contains(error->message, "v=2,zone=b. It has v=2.");
    filter_deinit(&filter);
}

TEST(a_pasted_name_matches_itself)
{
    static const char *const names[] = {"liblzma+0x1a2b0", "operator new[]", "sync.(*Mutex).Lock",
                                        "Row::operator()"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Pattern) pattern = pattern_create(names[i], NULL);
        assert_true(pattern_matches(pattern, name_intern(names[i])));
        assert_false(pattern_matches(pattern, name_intern("main")));
    }
    assert_null(pattern_create("parse(", NULL));
}

static void assert_grouped(const char *by, bool keeps_paths, const char *expected)
{
    g_autoptr(Profile) profile = two_shards();
    struct grouping grouping;
    assert_true(grouping_parse(&grouping, by, NULL));
    grouping.keeps_paths = keeps_paths;
    grouping_apply(&grouping, profile);
    assert_folded(profile, expected);
}

TEST(sites_are_grouped)
{
    assert_grouped("thread", false, "reader 2000000\nwriter 2000000\n");
    assert_grouped("process", false, "app 4000000\n");
    assert_grouped("label:shard", false, "1 2000000\n2 2000000\n");
    assert_grouped("lock", false, "[no lock] 3500000\nstore_mutex 500000\n");
    assert_grouped("state", true,
                   "cpu;main;parse;lex 1500000\ncpu;main;store 750000\n"
                   "fsync;main;store;commit;fsync 1250000\nlock;main;store;lock 500000\n");
}

static const struct stack *push_in(const struct stack *caller, const char *function,
                                   const char *file, const char *module)
{
    struct frame frame = {.function = name_intern(function),
                          .file = name_intern(file),
                          .module = name_intern(module)};
    return stack_push(caller, frame_intern(&frame));
}

TEST(frames_are_grouped_and_neighbours_merge)
{
    static const char *const cases[][2] = {
        {"file", "main.c;db.cc;[libz] 1000000\n"},
        {"module", "app;libz 1000000\n"},
        {"namespace", "[app];db::Table;[libz] 1000000\n"},
    };
    const struct stack *stack = push_in(NULL, "main", "/src/main.c", "/bin/app");
    stack = push_in(stack, "db::Table::put", "/src/db.cc", "/bin/app");
    stack = push_in(stack, "db::Table::flush", "/src/db.cc", "/bin/app");
    stack = stack_push_name(push_in(stack, "gzwrite", NULL, "/lib/libz.so.1"), "write", true);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Profile) profile = profile_create("app");
        made_up_site(made_up_run(profile, 1), NULL, STATE_CPU, "main", 1)->stack = stack;
        struct grouping grouping;
        assert_true(grouping_parse(&grouping, cases[i][0], NULL));
        grouping_apply(&grouping, profile);
        assert_folded(profile, cases[i][1]);
    }
}

TEST(namespaces_of_several_languages)
{
    assert_string_equal(grouping_namespace("a::Map<b::Key>::find"), "a::Map<b::Key>");
    assert_string_equal(grouping_namespace("Row::operator<"), "Row");
    assert_string_equal(grouping_namespace("Row::operator std::string"), "Row");
    assert_string_equal(grouping_namespace("<a::T as b::Read>::read"), "<a::T as b::Read>");
    assert_string_equal(grouping_namespace("net/http.Serve"), "net/http");
    assert_null(grouping_namespace("main"));
    assert_null(grouping_namespace("python3.11+0x1a2b0"));
}

TEST(durations_and_ranges_are_parsed)
{
    double seconds;
    assert_true(range_parse_duration("1h30m", &seconds));
    assert_near(seconds, 5400, 0);
    assert_true(range_parse_duration("250ms", &seconds));
    assert_near(seconds, 0.25, 1e-12);

    struct range range;
    assert_true(range_parse(&range, "-20m..-10m", NULL));
    assert_true(range.from.origin == MOMENT_FROM_END && range.from.seconds == -1200 &&
                range.to.seconds == -600);
    assert_true(range_parse(&range, "1.5..", NULL));
    assert_true(range.from.seconds == 1.5 && range.to.origin == MOMENT_FROM_END);
    assert_true(range_parse(&range, "1970-01-02T00:00:00Z..", NULL));
    assert_true(range.from.origin == MOMENT_UNIX && range.from.seconds == 86400);

    static const char *const wrong[] = {"5s",    "5s..2s", "1m30..", "1x..",
                                        "nan..", "1e3..",  "-..",    "0x10.."};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        assert_false(range_parse(&range, wrong[i], NULL));
}

/* Ten seconds of `parse`, of which the ring still has the last four. */
static struct profile *wrapped_ring(void)
{
    struct profile *profile = profile_create("live");
    struct run *run = made_up_run(profile, 10);
    struct site *site = made_up_site(run, made_up_thread(run, "main"), STATE_CPU, "parse", 10);
    g_array_append_val(run->events, ((struct event){site, 6, 4, 1000}));
    run->events_from = 6;
    run->work = 100;
    return profile;
}

static bool apply_range(struct profile *profile, const char *text, GError **error)
{
    struct range range;
    assert_true(range_parse(&range, text, NULL));
    return range_apply(&range, profile, error);
}

TEST(a_range_is_cut_to_the_detail_that_is_left)
{
    g_autoptr(Profile) profile = wrapped_ring();
    assert_true(apply_range(profile, "2..-2", NULL));
    assert_folded(profile, "parse 2000000\n");
    assert_near(first_run(profile)->elapsed, 2, 0);
    assert_true(profile->ranged && isnan(first_run(profile)->work));
    assert_contains(((struct warning *)profile->warnings->pdata[0])->message, "only 6s..8s");
}

TEST(a_range_that_was_overwritten_is_refused)
{
    g_autoptr(Profile) profile = wrapped_ring();
    g_autoptr(GError) error = NULL;
    assert_false(apply_range(profile, "..5s", &error));
    assert_contains(error->message, "only 6s..10s is left");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_filter_changes_nothing),
        cmocka_unit_test(states_are_listed_or_taken_away),
        cmocka_unit_test(a_state_filter_drops_threads_that_were_never_in_it),
        cmocka_unit_test(whole_rows_keep_the_kernels_figure),
        cmocka_unit_test(threads_go_by_name_or_id),
        cmocka_unit_test(focus_and_ignore_look_at_the_whole_path),
        cmocka_unit_test(hidden_frames_keep_their_time_and_still_match_focus),
        cmocka_unit_test(a_threads_label_takes_its_ops_but_not_the_runs_work),
        cmocka_unit_test(values_of_one_key_are_alternatives),
        cmocka_unit_test(runs_without_the_label_do_not_dilute_the_mean),
        cmocka_unit_test(a_pasted_name_matches_itself),
        cmocka_unit_test(sites_are_grouped),
        cmocka_unit_test(frames_are_grouped_and_neighbours_merge),
        cmocka_unit_test(namespaces_of_several_languages),
        cmocka_unit_test(durations_and_ranges_are_parsed),
        cmocka_unit_test(a_range_is_cut_to_the_detail_that_is_left),
        cmocka_unit_test(a_range_that_was_overwritten_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
