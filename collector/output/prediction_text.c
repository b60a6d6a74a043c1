#include "output/prediction_text.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "output/limit_text.h"
#include "output/spot_words.h"
#include "output/table.h"

#include <math.h>

enum {
    HANG = 2,
    MAX_ROWS = 15,
};

/* Finer than this, a prediction is only noise. */
static const char *whole_percent(double share)
{
    return name_printf("%.0f%%", fabs(share) * 100);
}

static bool is_negligible(const struct prediction *prediction)
{
    return round(prediction->change * 100) == 0;
}

static const char *gain_words(const struct prediction *prediction)
{
    if (is_negligible(prediction))
        return "next to nothing";
    return name_printf("%s %s", prediction->bounds->len ? "at best" : "about",
                       whole_percent(prediction->change));
}

static const char *supposition(const struct prediction *prediction)
{
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned count = prediction->speedups->len;
    for (unsigned i = 0; i < count; i++) {
        const struct speedup *speedup = &g_array_index(prediction->speedups, struct speedup, i);
        if (i > 0)
            g_string_append(text, i + 1 < count ? ", " : " and ");
        g_string_append(text, words_function(speedup->function));
        if (speedup->cut < 1)
            g_string_append_printf(text, " took %g%% less time", speedup->cut * 100);
        else
            g_string_append(text, " took no time");
    }
    return name_intern(text->str);
}

static const char *less_or_more(double change)
{
    return name_printf("%s %s", whole_percent(change), change > 0 ? "more" : "less");
}

static void print_outcome(const struct terminal *terminal, const struct prediction *prediction)
{
    const char *gain = is_negligible(prediction)
                           ? "about as long"
                           : name_printf("%s less time", gain_words(prediction));
    const char *times = "";
    if (!isnan(prediction->elapsed))
        times = name_printf(": %s → %s", format_duration(prediction->elapsed),
                            format_duration(prediction->elapsed * (1 + prediction->change)));
    terminal_paragraph(terminal, 0, "If %s, the same work would take %s%s.",
                       supposition(prediction), terminal_styled(terminal, STYLE_STRONG, gain),
                       times);
    if (prediction->limit_before.kind == LIMIT_UNKNOWN)
        return;
    terminal_paragraph(terminal, 0, "Likely range: %s to %s. A CPU profile alone promises %s less.",
                       less_or_more(prediction->low),
                       prediction->high == 0 ? "no gain" : less_or_more(prediction->high),
                       whole_percent(prediction->amdahl));
}

static void print_reappearances(const struct terminal *terminal,
                                const struct prediction *prediction)
{
    if (prediction->reappears->len == 0)
        return;
    terminal_blank_line(terminal);
    terminal_paragraph(terminal, 0, "Of the %s of thread time saved, this would return as waiting:",
                       format_duration(prediction->saved));
    g_autoptr(Table) table = table_create("rlnnn");
    table_add_heading(table, "time", "state", "thread", "in", "waiting for");
    for (unsigned i = 0; i < MIN(prediction->reappears->len, MAX_ROWS); i++) {
        const struct reappearance *in =
            &g_array_index(prediction->reappears, struct reappearance, i);
        table_add_row(table, format_weight_change(in->seconds, "seconds"), state_name(in->state),
                      in->pool, in->function ? in->function : "-",
                      in->awaited.kind ? limit_text_name(&in->awaited) : "other threads");
    }
    table_print(table, terminal);
}

static void print_notes(const struct terminal *terminal, const char *label, const GPtrArray *notes)
{
    FOR_EACH (struct warning, note, notes)
        terminal_paragraph(terminal, HANG, "%s %s", terminal_styled(terminal, STYLE_CAUTION, label),
                           note->message);
}

void prediction_text(const struct terminal *terminal, const struct prediction *prediction)
{
    print_outcome(terminal, prediction);
    print_notes(terminal, "Only a bound:", prediction->bounds);
    print_notes(terminal, "Note:", prediction->remarks);
    print_reappearances(terminal, prediction);
    if (prediction->limit_before.kind == LIMIT_UNKNOWN)
        return;
    terminal_blank_line(terminal);
    terminal_paragraph(terminal, HANG, "Limit now:  %s.",
                       limit_text_phrase(&prediction->limit_before));
    terminal_paragraph(terminal, HANG, "Next limit: %s.",
                       limit_text_phrase(&prediction->limit_after));
}

static const struct ranked_function *ranked_at(const struct ranking *ranking, unsigned index)
{
    return &g_array_index(ranking->functions, struct ranked_function, index);
}

static void print_advice(const struct terminal *terminal, const struct ranking *ranking)
{
    const struct prediction *best = ranked_at(ranking, 0)->halved;
    const char *name = words_function(prediction_function(best));
    if (is_negligible(best))
        terminal_paragraph(terminal, 0,
                           "Halving the time of any one function gains next to nothing.");
    else
        terminal_paragraph(terminal, 0, "Start with %s: halving its time gains %s.",
                           terminal_styled(terminal, STYLE_STRONG, name), gain_words(best));
    const struct prediction *trap = ranking->overrated;
    if (trap)
        terminal_paragraph(terminal, 0,
                           "Removing %s entirely gains %s, though it has %s of the CPU time.",
                           words_function(prediction_function(trap)), gain_words(trap),
                           whole_percent(trap->cpu_share));
    limit_text_summary(terminal, ranking->limit);
}

static const char *gain_cell(const struct prediction *prediction)
{
    return name_printf("%s%s", prediction->bounds->len ? "≤ " : "",
                       whole_percent(prediction->change));
}

void ranking_text(const struct terminal *terminal, const struct ranking *ranking)
{
    if (ranking->functions->len == 0) {
        terminal_paragraph(terminal, 0, "No function did any work that could be made faster.");
        limit_text_summary(terminal, ranking->limit);
        return;
    }
    print_advice(terminal, ranking);
    terminal_heading(terminal, "Time that the run would gain from each function, callees included");
    g_autoptr(Table) table = table_create("nrrrl");
    table_add_heading(table, "function", "CPU time", "if halved", "if removed",
                      ranking->limit->limit.kind ? "limit if removed" : "");
    for (unsigned i = 0; i < ranking->functions->len; i++) {
        const struct ranked_function *ranked = ranked_at(ranking, i);
        const struct prediction *removed = ranked->removed;
        if (i < MAX_ROWS || removed == ranking->overrated)
            table_add_row(table, prediction_function(removed), whole_percent(removed->cpu_share),
                          gain_cell(ranked->halved), gain_cell(removed),
                          removed->limit_after.kind ? limit_text_name(&removed->limit_after) : "");
    }
    table_print(table, terminal);
    if (ranking->bounds->len > 0)
        terminal_blank_line(terminal);
    print_notes(terminal, "≤ marks a bound:", ranking->bounds);
}
