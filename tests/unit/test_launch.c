#include "testing.h"

#include "launch/capture.h"
#include "launch/child.h"
#include "launch/command_text.h"
#include "launch/event_counters.h"
#include "launch/obstacle.h"

#include <elf.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static char *environment[] = {"PATH=/usr/bin:/bin", NULL};

static void assert_words(const char *text, const char *input, const char *wanted)
{
    g_auto(Launchable) command;
    launchable_init(&command, text, input, environment, NULL);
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

static struct output_figures figures_in(const char *work, const char *metric, const char *output)
{
    struct output_patterns patterns;
    assert_true(output_patterns_init(&patterns, work, metric, NULL));
    struct output_reader reader;
    output_reader_init(&reader, patterns);
    for (const char *byte = output; *byte; byte++)
        output_reader_feed(&reader, byte, 1);
    struct output_figures figures = output_reader_result(&reader);
    output_reader_deinit(&reader);
    output_patterns_deinit(&patterns);
    return figures;
}

static double work_in(const char *pattern, const char *output)
{
    return figures_in(pattern, NULL, output).work;
}

TEST(the_last_number_found_is_the_work)
{
    assert_near(work_in("(\\S+) ops$", "5 ops\r\xff 1,200.5 ops\r\nno ops\n"), 1200.5, 0);
    assert_near(work_in("\\d+", "did 42"), 42, 0);
    assert_true(isnan(work_in("(\\S+) ops", "0 ops\n-3 ops\ninf ops\n1,5 ops\n")));
}

TEST(a_reported_metric_keeps_its_unit)
{
    const char *p99 = "99%\\s+(\\S+)";
    assert_near(figures_in(NULL, p99, "  99%  812.00us\n").counters.reported_time, 812e-6, 1e-12);
    assert_near(figures_in(NULL, p99, "  99%  1.25ms\n").counters.reported_time, 1.25e-3, 1e-12);
    struct counters bare = figures_in(NULL, p99, "99% 1,250\n").counters;
    assert_near(bare.reported, 1250, 0);
    assert_true(isnan(bare.reported_time));
}

TEST(counts_are_scaled_for_the_time_that_they_were_not_counted)
{
    assert_near(event_counters_scale(300, 10, 2.5), 1200, 0);
    assert_true(isnan(event_counters_scale(0, 10, 0)));
}

static double faults_of(const char *script)
{
    /* Software events go through the same calls as the processor's. */
    static const struct counted_event events[COUNTED_EVENTS] = {
        {COUNTER_INSTRUCTIONS, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
        {COUNTER_CYCLES, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
        {COUNTER_CACHE_MISSES, PERF_TYPE_SOFTWARE, ~0U},
    };
    char *words[] = {"sh", "-c", (char *)script, NULL};
    struct child_spec spec = {.program = CHILD_SHELL,
                              .words = words,
                              .environment = environment,
                              .output = -1,
                              .errors = -1};
    struct event_counters counters;
    pid_t child = event_counters_start_child(&counters, events, &spec, NULL);
    assert_int_equal(waitpid(child, NULL, 0), child);
    struct counters counts = event_counters_read(&counters);
    event_counters_close(&counters);
    assert_true(counts.cycles > 0);
    assert_true(isnan(counts.cache_misses));
    return counts.instructions;
}

TEST(events_are_counted_in_a_program_and_its_descendants)
{
    if (event_counters_refusal(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS))
        skip();
    double alone = faults_of(":");
    assert_true(alone > 10);
    assert_true(faults_of("for i in 1 2 3 4 5 6 7 8 9 10; do sh -c :; done") > 8 * alone);
}

TEST(long_output_is_searched_whole_but_shown_from_its_end)
{
    struct output_patterns patterns;
    assert_true(output_patterns_init(&patterns, "^(\\d+) rows", NULL, NULL));
    struct capture capture;
    assert_true(capture_init(&capture, patterns, NULL));
    dprintf(capture.file, "7 rows\n%*s\nthe end\n", 40 << 20, "");
    capture_trim(&capture);
    assert_near(capture_figures(&capture).work, 7, 0);
    g_autofree char *shown = capture_describe(&capture);
    assert_true(g_str_has_prefix(shown, "Its output ended:") && g_str_has_suffix(shown, "the end"));
    capture_deinit(&capture);
    output_patterns_deinit(&patterns);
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
        cmocka_unit_test(a_reported_metric_keeps_its_unit),
        cmocka_unit_test(counts_are_scaled_for_the_time_that_they_were_not_counted),
        cmocka_unit_test(events_are_counted_in_a_program_and_its_descendants),
        cmocka_unit_test(long_output_is_searched_whole_but_shown_from_its_end),
        cmocka_unit_test(a_32_bit_program_is_not_preloaded),
        cmocka_unit_test(ordinary_programs_and_scripts_have_no_obstacle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
