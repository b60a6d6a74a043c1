/* What the first screen says. */
#include "sides.h"

#include "base/text.h"
#include "render/markdown.h"
#include "render/terminal.h"
#include "report/report.h"

#define STORE                                                                                      \
    "main cpu main;parse %g\n"                                                                     \
    "main cpu main;store 1.7\n"                                                                    \
    "main lock main;store;pthread_mutex_lock %g\n"

static void add_store_run(struct profile *profile, double parse, double lock)
{
    struct run *run = run_from_text(profile, STORE, parse, lock);
    site_at(run, 2)->lock = made_up_lock(run, "store_mutex");
    site_at(run, 2)->peer_stack = made_up_stack("main;compact;Mutex::Unlock;_unlock");
    made_up_site(run, NULL, STATE_CPU, "main;store;Mutex::Unlock;_unlock", 0);
}

TEST(a_shift_names_its_lock_and_holder_and_splits_calls_from_cost)
{
    g_autoptr(Pair) pair = pair_create();
    add_store_run(pair->a, 1.6, 0.4);
    add_store_run(pair->b, 0.2, 1.66);
    const char *text = pair_prose(pair);
    assert_contains(text, "The bottleneck moved.");
    assert_contains(text, "1.40 s of CPU time in parse");
    assert_contains(text, "90% of it came back as lock waiting in store");
    assert_contains(text, "as many waits (1,000), each slower (400 µs → 1.66 ms)");
    assert_contains(text, "behind store_mutex, held by compact");
    assert_contains(text, "seen once");
}

TEST(a_cost_that_squeezes_out_waiting_is_no_saving)
{
    g_autoptr(Pair) pair = pair_create();
    add_store_run(pair->a, 0.2, 1.66);
    add_store_run(pair->b, 1.6, 0.4);
    assert_contains(pair_prose(pair), "Less lock waiting in store made up for 90% of that.");
}

TEST(it_says_when_nothing_came_back_or_nothing_changed)
{
    g_autoptr(Pair) saving = pair_create();
    add_store_run(saving->a, 1.6, 0.4);
    add_store_run(saving->b, 0.2, 0.4);
    assert_contains(pair_prose(saving), "None of it came back");
    g_autoptr(Pair) same = pair_create();
    add_store_run(same->a, 1.6, 0.4);
    add_store_run(same->b, 1.7, 0.5);
    assert_contains(pair_prose(same), "Nothing changed beyond noise.");
}

TEST(it_does_not_vouch_for_time_that_it_cannot_see)
{
    g_autoptr(Pair) pair = pair_create();
    add_store_run(pair->a, 1.6, 0.4);
    add_store_run(pair->b, 0.2, 0.4);
    ((struct run *)pair->b->runs->pdata[0])->elapsed = 3.7;
    assert_contains(pair_prose(pair), "yet little of the saving reached the outcome");
    pair->a->partial = pair->b->partial = true;
    assert_contains(pair_prose(pair), "as far as these profiles show");
}

TEST(stripped_code_is_placed_under_a_name_and_estimates_are_marked)
{
    const char *path = "main;db_step;libdb+0x100;libdb+0x200;fdatasync";
    g_autoptr(Pair) pair = pair_create();
    struct site *site = site_at(run_from_text(pair->a, "main fsync %s 1", path), 0);
    site->file = name_intern("a.db-journal");
    site->calls_estimated = true;
    site_at(run_from_text(pair->b, "main fsync %s 0.008", path), 0)->calls = 8;
    const char *text = pair_prose(pair);
    assert_contains(text, "fdatasync time under db_step");
    assert_contains(text, "fewer fdatasync calls (~1,000 → 8), ~1.00 ms each");
    assert_contains(text, "on a.db-journal");
}

static struct pair *crowded_pair(void)
{
    g_autofree char *padding = g_strnfill(150, 'x');
    struct pair *pair = pair_create();
    struct run *a = run_from_text(pair->a, "main cpu main 1"),
               *b = run_from_text(pair->b, "main cpu main 1");
    for (int i = 0; i < 12; i++) {
        struct run *run = i % 2 ? a : b;
        const char *path =
            name_printf("main;%s%d;<a|b>%s%d_lock;pthread_mutex_lock", padding, i, padding, i);
        struct site *site = made_up_site(run, run->threads->pdata[0], STATE_LOCK, path, 5);
        site->lock = made_up_lock(run, padding);
        site->peer_stack = site->stack;
        warnings_add(pair->a->warnings, WARNING_DAMAGED, "Block %d of a dump is damaged.", i);
    }
    return pair;
}

TEST(it_fits_the_terminal_however_much_there_is_to_say)
{
    g_autoptr(Pair) pair = crowded_pair();
    g_auto(GStrv) lines = g_strsplit(pair_screen(pair), "\n", -1);
    assert_in_range(g_strv_length(lines) - 1, 10, FIRST_SCREEN_LINES);
    for (char **line = lines; *line; line++)
        assert_in_range(text_width(*line), 0, 100);
    assert_contains(pair->text, "warnings below");
    assert_null(strchr(pair->text, '\033'));
}

TEST(names_stay_text_in_markdown)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main cpu main;<b>a|b 1");
    run_from_text(pair->b, "main cpu main;<b>a|b 0.1");
    size_t length;
    FILE *out = open_memstream(&pair->text, &length);
    g_autoptr(GPtrArray) document = report_comparison(pair_compare(pair), terminal_height);
    markdown_print(document, "inconclusive", out);
    fclose(out);
    assert_contains(pair->text, "| cpu | \\<b\\>a\\|b | 1.00 s | 100 ms |");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shift_names_its_lock_and_holder_and_splits_calls_from_cost),
        cmocka_unit_test(a_cost_that_squeezes_out_waiting_is_no_saving),
        cmocka_unit_test(it_says_when_nothing_came_back_or_nothing_changed),
        cmocka_unit_test(it_does_not_vouch_for_time_that_it_cannot_see),
        cmocka_unit_test(stripped_code_is_placed_under_a_name_and_estimates_are_marked),
        cmocka_unit_test(it_fits_the_terminal_however_much_there_is_to_say),
        cmocka_unit_test(names_stay_text_in_markdown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
