#include "sides.h"

#include "report/words.h"

static const char *moves_between(const char *before, const char *after, const char *findings)
{
    g_autoptr(Pair) pair = pair_create();
    run_from_text(pair->a, "main cpu main;rest 1\n%s", before);
    run_from_text(pair->b, "main cpu main;rest 1\n%s", after);
    assert_string_equal(pair_findings(pair), findings);
    g_autoptr(GString) list = g_string_new(NULL);
    FOR_EACH (struct move, move, pair->comparison->moves)
        g_string_append_printf(list, "%s%s", list->len ? "; " : "", words_move(move));
    return name_intern(list->str);
}

TEST(a_function_of_like_cost_and_callers_was_renamed)
{
    assert_string_equal(moves_between("main cpu main;lex 0.8", "main cpu main;scan 0.85", ""),
                        "lex is now scan");
}

TEST(a_caller_and_its_callee_are_renamed_together)
{
    assert_string_equal(moves_between("main fsync main;save;flush;fsync 0.8",
                                      "main fsync main;persist;sync_log;fsync 0.8", ""),
                        "save is now persist; flush is now sync_log");
}

TEST(a_cheaper_replacement_is_no_rename)
{
    assert_string_equal(moves_between("main cpu main;bubble 2", "main cpu main;quick 0.3",
                                      "-cpu:bubble +cpu:quick"),
                        "");
}

TEST(a_shift_of_like_size_into_another_state_is_no_rename)
{
    assert_string_equal(moves_between("main cpu main;parse 1",
                                      "main lock main;store;pthread_mutex_lock 1",
                                      "-cpu:parse +lock:store"),
                        "");
}

TEST(a_function_under_a_new_caller_moved_with_its_callees)
{
    const char *moves = moves_between(
        "main cpu main;load 0.3\nmain cpu main;save 0.3\nmain cpu main;load;check;hash 1",
        "main cpu main;load 0.3\nmain cpu main;save 0.3\nmain cpu main;save;check;hash 1", "");
    assert_string_equal(moves, "check moved from load to save");
}

TEST(a_function_that_vanishes_into_its_caller_was_inlined)
{
    const char *apart = "main cpu main;load 0.2\nmain cpu main;load;sum 1";
    const char *together = "main cpu main;load 1.2";
    assert_string_equal(moves_between(apart, together, ""), "sum is now part of load");
    assert_string_equal(moves_between(together, apart, ""), "sum was split out of load");
}

static void add_frame(struct run *run, struct frame frame, double seconds)
{
    struct site *site = made_up_site(run, run->threads->pdata[0], STATE_CPU, "main", seconds);
    frame.function = name_intern(frame.function);
    frame.build_id = name_intern(frame.build_id);
    site->stack = stack_push(site->stack, frame_intern(&frame));
}

TEST(debug_information_shows_inlining_directly)
{
    g_autoptr(Pair) pair = pair_create();
    add_frame(run_from_text(pair->a, "main cpu main 1"), (struct frame){.function = "sum"}, 1);
    add_frame(run_from_text(pair->b, "main cpu main 1"),
              (struct frame){.function = "sum", .inlined = true}, 1);
    assert_contains(pair_screen(pair), "sum is now inlined");
}

TEST(offsets_in_different_stripped_builds_are_not_compared)
{
    g_autoptr(Pair) pair = pair_create();
    add_frame(run_from_text(pair->a, "main cpu main 1"),
              (struct frame){.function = "app+0x1000", .build_id = "aa"}, 1);
    add_frame(run_from_text(pair->b, "main cpu main 1"),
              (struct frame){.function = "app+0x1040", .build_id = "bb"}, 1);
    assert_string_equal(pair_findings(pair), "");
    assert_string_equal(pair_warnings(pair), "stripped");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_of_like_cost_and_callers_was_renamed),
        cmocka_unit_test(a_caller_and_its_callee_are_renamed_together),
        cmocka_unit_test(a_cheaper_replacement_is_no_rename),
        cmocka_unit_test(a_shift_of_like_size_into_another_state_is_no_rename),
        cmocka_unit_test(a_function_under_a_new_caller_moved_with_its_callees),
        cmocka_unit_test(a_function_that_vanishes_into_its_caller_was_inlined),
        cmocka_unit_test(debug_information_shows_inlining_directly),
        cmocka_unit_test(offsets_in_different_stripped_builds_are_not_compared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
