#include "testing.h"

#include "base/format.h"
#include "base/text.h"
#include "render/terminal.h"

TEST(durations_keep_three_digits_across_units)
{
    assert_string_equal(format_duration(1.894), "1.89 s");
    assert_string_equal(format_duration(0.99996), "1.00 s");
    assert_string_equal(format_duration(-0.0123), "-12.3 ms");
    assert_string_equal(format_duration(223e-6), "223 µs");
    assert_string_equal(format_duration(4321), "4,321 s");
    assert_string_equal(format_duration(NAN), "?");
}

TEST(counts_are_grouped_and_agree_with_their_noun)
{
    assert_string_equal(format_count(-1234567), "-1,234,567");
    assert_string_equal(format_counted(0.25, "call"), "0.25 calls");
    assert_string_equal(format_counted(1, "call"), "1 call");
    assert_string_equal(format_weight_change(1536, "bytes"), "+1.50 KiB");
}

TEST(shares_are_never_rounded_to_all_or_none)
{
    assert_string_equal(format_share(0.9999), "99.9%");
    assert_string_equal(format_share(1), "100%");
    assert_string_equal(format_share(0.0001), "<0.1%");
    assert_string_equal(format_change(-0.9999), "-99.9%");
    assert_string_equal(format_change(0.021), "+2.1%");
}

TEST(width_counts_columns)
{
    assert_int_equal(text_width("größe"), 5);
    assert_int_equal(text_width("日本"), 4);
}

TEST(long_names_lose_their_least_useful_parts)
{
    const char *name = "db::cache::Shard<std::pair<int, long> >::Lookup";
    assert_string_equal(text_shorten(name, 30), "db::cache::Shard<…>::Lookup");
    assert_string_equal(text_shorten(name, 20), "Shard<…>::Lookup");
    assert_string_equal(text_shorten("/var/lib/app/journal.db", 16), "app/journal.db");
    assert_string_equal(text_shorten("abcdefghijklmnop", 7), "abc…nop");
}

TEST(tables_and_paragraphs_fit_the_terminal)
{
    g_autofree char *word = g_strnfill(60, 'w'), *name = g_strnfill(300, 'n');
    g_autoptr(GPtrArray) document = document_create();
    struct section *section = document_add_section(document, "test", NULL, NULL);
    struct block *table = section_add_table(section, "rln");
    table_add_row(table, "1", NULL, "short");
    table_add_row(table, "100", NULL, name);
    section_add_labelled(section, BLOCK_PARAGRAPH, STYLE_STRONG, word, word);
    g_autofree char *text = terminal_text(document, false),
                    *coloured = terminal_text(document, true);
    g_autoptr(GRegex) escapes = g_regex_new("\033\\[\\d+m", 0, 0, NULL);
    g_autofree char *stripped = g_regex_replace_literal(escapes, coloured, -1, 0, "", 0, NULL);
    assert_string_not_equal(coloured, text);
    assert_string_equal(stripped, text);

    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    assert_string_equal(lines[0], "    1  short");
    assert_int_equal(text_width(lines[1]), 100);
    assert_string_equal(lines[3], word);
    assert_string_equal(lines[4] + 2, word);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(durations_keep_three_digits_across_units),
        cmocka_unit_test(counts_are_grouped_and_agree_with_their_noun),
        cmocka_unit_test(shares_are_never_rounded_to_all_or_none),
        cmocka_unit_test(width_counts_columns),
        cmocka_unit_test(long_names_lose_their_least_useful_parts),
        cmocka_unit_test(tables_and_paragraphs_fit_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
