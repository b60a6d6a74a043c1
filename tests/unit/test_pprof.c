#include "made_up.h"
#include "testing.h"

#include "base/name.h"
#include "export/pprof.h"
#include "input/import/bounds.h"
#include "input/import/content.h"
#include "input/import/import.h"
#include "input/import/pprof_message.h"

static struct profile *import(GBytes *file, const char *column, GError **error)
{
    g_autoptr(GBytes) content = content_decode(file, "file", error);
    return content
               ? import_content(content, "file", &(struct input_options){.column = column}, error)
               : NULL;
}

static struct profile *round_trip(const struct profile *profile)
{
    g_autoptr(GBytes) file = pprof_export(profile);
    struct profile *again = import(file, NULL, NULL);
    assert_non_null(again);
    return again;
}

static const struct site *site_at(const struct profile *profile, unsigned index)
{
    const struct run *run = profile->runs->pdata[0];
    assert_true(index < run->sites->len);
    return run->sites->pdata[index];
}

static const struct stack *push(const struct stack *caller, const char *function, unsigned line,
                                uint64_t address, bool inlined)
{
    struct frame frame = {name_intern(function),
                          name_intern("/src/app.c"),
                          name_intern("/bin/app"),
                          name_intern("ab12"),
                          address,
                          line,
                          inlined,
                          .runtime = false};
    return stack_push(caller, frame_intern(&frame));
}

TEST(a_wait_reads_back_as_it_was)
{
    g_autoptr(Profile) profile = profile_create("app");
    struct run *run = made_up_run(profile, 2);
    struct site *wait =
        made_up_site(run, made_up_thread(run, "worker"), STATE_LOCK, "lock", 0.123456789);
    const struct stack *stack =
        push(push(NULL, "main", 10, 0x1100, false), "store", 20, 0x1200, false);
    wait->stack = stack_push_name(push(stack, "guard", 30, 0x1200, true), "lock", true);
    wait->lock = made_up_lock(run, "store_mutex");
    wait->peer_stack = made_up_stack("main;compact");
    wait->labels = name_intern("label_x=1,state=ohio,version=2");
    wait->op = name_intern("request");
    made_up_site(run, NULL, STATE_CPU, "main", 1);

    g_autoptr(Profile) again = round_trip(profile);
    const struct site *site = site_at(again, 0);
    assert_ptr_equal(site->stack, wait->stack);
    assert_true(site->state == STATE_LOCK && site->labels == wait->labels && site->op == wait->op);
    assert_near(site->seconds, wait->seconds, 1e-12);
    assert_true(site->calls == wait->calls && site->samples == wait->samples);
    assert_string_equal(site->lock->name, "store_mutex");
    assert_string_equal(stack_function(site->peer_stack), "compact");
    assert_string_equal(site->thread->name, "worker");
    assert_string_equal(site->thread->process->name, "app");
    assert_int_equal(site_at(again, 1)->state, STATE_CPU);
}

TEST(weights_are_means_and_samples_are_totals)
{
    g_autoptr(Profile) profile = profile_create("app");
    made_up_site(made_up_run(profile, 1), NULL, STATE_CPU, "main", 1);
    made_up_site(made_up_run(profile, 3), NULL, STATE_CPU, "main", 3);
    g_autoptr(Profile) again = round_trip(profile);
    assert_near(site_at(again, 0)->seconds, 2, 1e-9);
    assert_near(site_at(again, 0)->samples, 4 / MADE_UP_SAMPLE_PERIOD, 0);
}

TEST(counts_are_not_made_up)
{
    g_autoptr(Profile) profile = profile_create("app");
    profile->unit = name_intern("cycles");
    made_up_site(made_up_run(profile, 1), NULL, STATE_CPU, "main", 500)->samples = NAN;
    g_autoptr(Profile) again = round_trip(profile);
    assert_string_equal(again->unit, "cycles");
    assert_true(site_at(again, 0)->imported == 500 && isnan(site_at(again, 0)->samples));
}

#define BYTES(literal) g_bytes_new_static(literal, sizeof(literal) - 1)

/* Pieces of a file with the columns a/ms and b/bytes, and the function f. */
#define COLUMNS                                                                                    \
    "\x0a\x04\x08\x01\x10\x02"                                                                     \
    "\x0a\x04\x08\x03\x10\x04"
#define STRINGS                                                                                    \
    "\x32\x00"                                                                                     \
    "\x32\x01"                                                                                     \
    "a"                                                                                            \
    "\x32\x02ms"                                                                                   \
    "\x32\x01"                                                                                     \
    "b"                                                                                            \
    "\x32\x05"                                                                                     \
    "bytes"                                                                                        \
    "\x32\x01"                                                                                     \
    "f"
#define FUNCTION_99 "\x2a\x04\x08\x63\x10\x05"
#define LOCATION_7 "\x22\x06\x08\x07\x22\x02\x08\x63"
#define PACKED_SAMPLE "\x12\x07\x0a\x01\x07\x12\x02\x01\x0a"
#define UNPACKED_SAMPLE "\x12\x06\x08\x07\x10\x02\x10\x14"
#define WHOLE COLUMNS PACKED_SAMPLE UNPACKED_SAMPLE LOCATION_7 FUNCTION_99 STRINGS

TEST(the_column_is_the_one_asked_for_or_the_default_or_the_last)
{
    g_autoptr(GBytes) plain = BYTES(WHOLE), with_default = BYTES(WHOLE "\x70\x01");
    g_autoptr(Profile) last = import(plain, NULL, NULL), named = import(with_default, NULL, NULL);
    g_autoptr(Profile) asked = import(with_default, "b", NULL);
    assert_string_equal(last->unit, "bytes");
    assert_near(site_at(last, 0)->imported, 30, 0);
    assert_string_equal(stack_function(site_at(last, 0)->stack), "f");
    assert_near(site_at(named, 0)->seconds, 0.003, 1e-12);
    assert_near(site_at(asked, 0)->imported, 30, 0);

    g_autoptr(GError) error = NULL;
    assert_null(import(plain, "c", &error));
    assert_contains(error->message, "It has: a, b.");
}

static const char *leaf_of(GBytes *file)
{
    g_autoptr(Profile) profile = import(file, NULL, NULL);
    g_bytes_unref(file);
    return site_at(profile, 0)->stack->frame->function;
}

/* A sample in f, called by b, called by a. Strings 6 and 7 are expressions. */
#define A_B_F                                                                                      \
    COLUMNS STRINGS FUNCTION_99 LOCATION_7                                                         \
        "\x2a\x04\x08\x01\x10\x01\x22\x06\x08\x01\x22\x02\x08\x01"                                 \
        "\x2a\x04\x08\x02\x10\x03\x22\x06\x08\x02\x22\x02\x08\x02"                                 \
        "\x12\x09\x0a\x03\x07\x02\x01\x12\x02\x01\x0a\x32\x04[bf]\x32\x01("

TEST(dropped_frames_go_with_their_callees_unless_kept_or_at_the_root)
{
    assert_string_equal(leaf_of(BYTES(A_B_F)), "f");
    assert_string_equal(leaf_of(BYTES(A_B_F "\x38\x03")), "a");
    assert_string_equal(leaf_of(BYTES(A_B_F "\x38\x06\x40\x03")), "b");
    assert_string_equal(leaf_of(BYTES(A_B_F "\x38\x01")), "f");
    assert_string_equal(leaf_of(BYTES(A_B_F "\x38\x07")), "f");
}

static const char *first_mapping(const struct profile *profile)
{
    g_autoptr(GBytes) file = pprof_export(profile), content = content_decode(file, "file", NULL);
    g_auto(PprofMessage) message;
    assert_true(pprof_message_init(&message, content, "file", NULL));
    return pprof_message_name(&message, message.profile->mappings[0]->path);
}

TEST(the_first_mapping_is_the_program)
{
    g_autoptr(Profile) profile = profile_create("app");
    struct run *run = made_up_run(profile, 1);
    struct frame in_library = {name_intern("deflate"), .module = name_intern("/lib/libz.so.1")};
    made_up_site(run, NULL, STATE_CPU, "main", 1)->stack =
        stack_push(push(NULL, "main", 1, 1, false), frame_intern(&in_library));
    assert_string_equal(first_mapping(profile), "/bin/app");
    run_set_fact(run, "program", "app");
    assert_string_equal(first_mapping(profile), "/bin/app");
    run_set_fact(run, "program", "unsampled");
    assert_string_equal(first_mapping(profile), "unsampled");
}

static void assert_refused(GBytes *file, const char *cause)
{
    g_autoptr(GError) error = NULL;
    assert_null(import(file, NULL, &error));
    assert_contains(error->message, cause);
    g_bytes_unref(file);
}

TEST(a_broken_rule_is_named)
{
    assert_refused(BYTES(COLUMNS PACKED_SAMPLE FUNCTION_99 STRINGS), "location 7, which it lacks");
    assert_refused(BYTES(COLUMNS LOCATION_7 STRINGS), "function 99, which it lacks");
    assert_refused(BYTES(WHOLE LOCATION_7), "location id 7 is used twice");
    assert_refused(BYTES(WHOLE "\x2a\x02\x10\x05"), "function id 0 is not allowed");
    assert_refused(BYTES(WHOLE "\x12\x02\x10\x01"), "1 values for 2 sample types");
    assert_refused(BYTES(WHOLE "\x70\x40"), "string 64 of 6");
    assert_refused(BYTES("\x32\x01x" WHOLE), "does not begin with the empty one");
    assert_refused(BYTES(WHOLE "\x32\x7f"), "cut short");
}

TEST(a_stack_past_the_limit_is_refused)
{
    g_autoptr(Profile) profile = profile_create("app");
    struct site *site = made_up_site(made_up_run(profile, 1), NULL, STATE_CPU, "main", 1);
    while (site->stack->depth < IMPORT_MAX_DEPTH)
        site->stack = stack_push_name(site->stack, "walk", false);
    g_autoptr(Profile) again = round_trip(profile);
    assert_int_equal(site_at(again, 0)->stack->depth, IMPORT_MAX_DEPTH);
    site->stack = stack_push_name(site->stack, "walk", false);
    assert_refused(pprof_export(profile), "deeper than the limit of 10,000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wait_reads_back_as_it_was),
        cmocka_unit_test(weights_are_means_and_samples_are_totals),
        cmocka_unit_test(counts_are_not_made_up),
        cmocka_unit_test(the_column_is_the_one_asked_for_or_the_default_or_the_last),
        cmocka_unit_test(dropped_frames_go_with_their_callees_unless_kept_or_at_the_root),
        cmocka_unit_test(the_first_mapping_is_the_program),
        cmocka_unit_test(a_broken_rule_is_named),
        cmocka_unit_test(a_stack_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
