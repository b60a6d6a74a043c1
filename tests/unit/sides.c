#include "sides.h"

#include "classify/classify.h"
#include "render/terminal.h"
#include "report/report.h"

#include <stdlib.h>

struct pair *pair_create(void)
{
    struct pair pair = {profile_create("a"), profile_create("b"),
                        .options.outcome.min_effect = DEFAULT_MIN_EFFECT};
    return g_memdup2(&pair, sizeof pair);
}

void pair_destroy(struct pair *pair)
{
    comparison_destroy(pair->comparison);
    experiment_destroy(pair->experiment);
    profile_destroy(pair->a);
    profile_destroy(pair->b);
    g_free(pair->text);
    g_free(pair);
}

static struct thread *thread_named(struct run *run, const char *name)
{
    FOR_EACH (struct thread, thread, run->threads)
        if (strcmp(thread->name, name) == 0)
            return thread;
    struct thread *thread = made_up_thread(run, name);
    thread->tid = strcmp(name, "main") == 0 ? thread->process->pid : thread->tid + 1;
    thread->lifetime = 0;
    return thread;
}

static enum state state_named(const char *name)
{
    enum state state = 0;
    while (strcmp(state_name(state), name) != 0)
        state++;
    return state;
}

struct run *run_from_text(struct profile *profile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    struct run *run = made_up_run(profile, 0);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", -1);
        struct thread *thread = thread_named(run, words[0]);
        double seconds = g_ascii_strtod(words[3], NULL);
        made_up_site(run, thread, state_named(words[1]), words[2], seconds);
        thread->end = thread->lifetime += seconds;
        run->elapsed = fmax(run->elapsed, thread->lifetime);
    }
    return run;
}

struct site *site_at(const struct run *run, unsigned index)
{
    return run->sites->pdata[index];
}

const struct comparison *pair_compare(struct pair *pair)
{
    comparison_destroy(pair->comparison);
    classify(pair->a, pair->b);
    pair->comparison = comparison_create(pair->a, pair->b, pair->experiment, &pair->options);
    return pair->comparison;
}

static void list_findings(GString *list, char sign, const GPtrArray *findings)
{
    FOR_EACH (struct finding, finding, findings)
        g_string_append_printf(list, "%c%s:%s ", sign, state_name(finding->hotspot.state),
                               finding->hotspot.function);
}

const char *pair_findings(struct pair *pair)
{
    const struct findings *findings = &pair_compare(pair)->findings;
    g_autoptr(GString) list = g_string_new(NULL);
    list_findings(list, '-', findings->shrank);
    list_findings(list, '+', findings->grew);
    return name_intern(g_strchomp(list->str));
}

const char *pair_warnings(struct pair *pair)
{
    const GPtrArray *warnings = pair_compare(pair)->warnings;
    g_autoptr(GString) list = g_string_new(NULL);
    FOR_EACH (struct warning, warning, warnings)
        g_string_append_printf(list, "%s ", warning_name(warning->code));
    return name_intern(g_strchomp(list->str));
}

const char *pair_screen(struct pair *pair)
{
    g_autoptr(GPtrArray) document = report_comparison(pair_compare(pair), terminal_height);
    g_ptr_array_set_size(document, 2);
    g_free(pair->text);
    return pair->text = terminal_text(document, false);
}

const char *pair_prose(struct pair *pair)
{
    g_autoptr(GRegex) space = g_regex_new("\\s+", 0, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(space, pair_screen(pair), -1, 0, " ", 0, NULL);
    return name_intern(text);
}
