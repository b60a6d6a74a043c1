#include "testing.h"

#include "launch/capture.h"
#include "launch/child.h"
#include "launch/command_text.h"
#include "launch/obstacle.h"

#include <elf.h>
#include <stdio.h>
#include <unistd.h>

static char *environment[] = {"PATH=/usr/bin:/bin", NULL};

static void assert_words(const char *text, const char *input, const char *wanted)
{
    g_auto(Launchable) command;
    launchable_init(&command, text, input, environment);
    g_autofree char *words = g_strjoinv("|", command.words);
    assert_string_equal(words, wanted);
}

TEST(simple_commands_need_no_shell)
{
    assert_words("cat  a 'b; $c' \"d*\" e\\&", NULL, "cat|a|b; $c|d*|e&");
    assert_words("A=1 B='x y' ./app --n=2", NULL, "./app|--n=2");
    assert_words("cat {}", NULL, "cat|{}");
}

TEST(anything_else_goes_to_the_shell)
{
    const char *texts[] = {"cat a | cat", "cat <a",   "cat *.c",  "cat \"$A\"", "cat ~/a", "cat 'a",
                           "exit 1",      "cat\ncat", "cat `ls`", "! cat",      "A=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *wanted = g_strconcat("sh|-c|", texts[i], NULL);
        assert_words(texts[i], NULL, wanted);
    }
}

TEST(an_input_stays_one_piece_in_any_quoting)
{
    assert_words("cat {} '<{}>' \"<{}>\"", "it's $a;", "cat|it's $a;|<it's $a;>|<it's $a;>");
}

static double work_in(const char *pattern_text, const char *output)
{
    g_autoptr(GRegex) pattern = work_pattern_compile(pattern_text, NULL);
    struct work_finder finder;
    work_finder_init(&finder, pattern);
    for (const char *byte = output; *byte; byte++)
        work_finder_feed(&finder, byte, 1);
    double work = work_finder_result(&finder);
    work_finder_deinit(&finder);
    return work;
}

TEST(the_last_number_found_is_the_work)
{
    assert_near(work_in("(\\S+) ops$", "5 ops\r\xff 1,200.5 ops\r\nno ops\n"), 1200.5, 0);
    assert_near(work_in("\\d+", "did 42"), 42, 0);
    assert_true(isnan(work_in("(\\S+) ops", "0 ops\n-3 ops\ninf ops\n1,5 ops\n")));
}

TEST(long_output_is_searched_whole_but_shown_from_its_end)
{
    g_autoptr(GRegex) pattern = work_pattern_compile("^(\\d+) rows", NULL);
    struct capture capture;
    assert_true(capture_init(&capture, pattern, NULL));
    dprintf(capture.file, "7 rows\n%*s\nthe end\n", 40 << 20, "");
    capture_trim(&capture);
    assert_near(capture_work(&capture), 7, 0);
    g_autofree char *shown = capture_describe(&capture);
    assert_true(g_str_has_prefix(shown, "Its output ended:") && g_str_has_suffix(shown, "the end"));
    capture_deinit(&capture);
}

static struct obstacle obstacle_of(const void *bytes, size_t size)
{
    g_autofree char *path = NULL;
    int file = g_file_open_tmp(NULL, &path, NULL);
    assert_int_equal(write(file, bytes, size), size);
    close(file);
    struct obstacle obstacle = obstacle_find(path, environment);
    unlink(path);
    return obstacle;
}

TEST(a_32_bit_program_is_not_preloaded)
{
    struct {
        Elf32_Ehdr header;
        Elf32_Phdr loader;
    } image = {
        .header = {.e_ident = {ELFMAG0, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                   .e_phoff = sizeof image.header,
                   .e_phentsize = sizeof image.loader,
                   .e_phnum = 1},
        .loader = {.p_type = PT_INTERP},
    };
    struct obstacle obstacle = obstacle_of(&image, sizeof image);
    assert_contains(obstacle.message, "32-bit");
    assert_true(obstacle.forbids_preload);
}

TEST(ordinary_programs_and_scripts_have_no_obstacle)
{
    static const char script[] = "#! /usr/bin/env -S sh -e\n";
    assert_null(obstacle_find(CHILD_SHELL, environment).message);
    assert_null(obstacle_of(script, strlen(script)).message);
    assert_null(obstacle_of("#!", 2).message);
    assert_null(obstacle_of(ELFMAG, SELFMAG).message);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simple_commands_need_no_shell),
        cmocka_unit_test(anything_else_goes_to_the_shell),
        cmocka_unit_test(an_input_stays_one_piece_in_any_quoting),
        cmocka_unit_test(the_last_number_found_is_the_work),
        cmocka_unit_test(long_output_is_searched_whole_but_shown_from_its_end),
        cmocka_unit_test(a_32_bit_program_is_not_preloaded),
        cmocka_unit_test(ordinary_programs_and_scripts_have_no_obstacle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
