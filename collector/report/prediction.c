#include "report/prediction.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "base/text.h"
#include "report/sections.h"
#include "report/words.h"

#include <math.h>

enum {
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

static void add_outcome(struct section *section, const struct prediction *prediction)
{
    const char *gain = is_negligible(prediction)
                           ? "about as long"
                           : name_printf("%s less time", gain_words(prediction));
    const char *times = "";
    if (!isnan(prediction->elapsed))
        times = name_printf(": %s → %s", format_duration(prediction->elapsed),
                            format_duration(prediction->elapsed * (1 + prediction->change)));
    struct block *block = section_add(section, BLOCK_PARAGRAPH, "If %s, the same work would take ",
                                      supposition(prediction));
    block_append(block_append(block, STYLE_STRONG, gain), STYLE_PLAIN, name_printf("%s.", times));
    if (prediction->limit_before.kind == LIMIT_UNKNOWN)
        return;
    section_add(section, BLOCK_PARAGRAPH,
                "Likely range: %s to %s. A CPU profile alone promises %s less.",
                less_or_more(prediction->low),
                prediction->high == 0 ? "no gain" : less_or_more(prediction->high),
                whole_percent(prediction->amdahl));
}

static void add_measured_outcome(struct section *section, const struct prediction *prediction,
                                 const struct measurement *measurement)
{
    const double widest_for_a_figure = 0.2;
    double change = measurement->change;
    if (measurement->high - measurement->low > widest_for_a_figure) {
        section_add(section, BLOCK_PARAGRAPH,
                    "If %s, the same work would take between %s and %s time. More --runs may "
                    "narrow that.",
                    supposition(prediction), less_or_more(measurement->low),
                    less_or_more(measurement->high));
        return;
    }
    const char *gain = round(change * 100) == 0
                           ? "about as long"
                           : name_printf("about %s time", less_or_more(change));
    struct block *block = section_add(section, BLOCK_PARAGRAPH, "If %s, the same work would take ",
                                      supposition(prediction));
    block_append(block_append(block, STYLE_STRONG, gain), STYLE_PLAIN,
                 name_printf(", by experiment: %s → %s.", format_duration(prediction->elapsed),
                             format_duration(prediction->elapsed * (1 + change))));
}

static void add_figures(GPtrArray *document, const struct prediction *prediction,
                        const struct measurement *measurement)
{
    struct section *section = document_add_section(document, "figures", NULL, NULL);
    struct block *table = section_add_table(section, "lrll");
    table_add_heading(table, "", "time", "", "");
    table_add_row(table, "experiment", less_or_more(measurement->change),
                  isnan(measurement->low) ? ""
                                          : name_printf("%s to %s", less_or_more(measurement->low),
                                                        less_or_more(measurement->high)),
                  isnan(measurement->low)
                      ? "one pair, so no interval"
                      : name_printf("95%% interval, from %u pairs", measurement->pairs));
    table_add_row(
        table, "model", less_or_more(prediction->change),
        name_printf("%s to %s", less_or_more(prediction->low), less_or_more(prediction->high)),
        prediction->bounds->len ? "only a bound" : "likely range");
    table_add_row(table, "CPU profile", less_or_more(prediction->amdahl), "", "Amdahl's law");
    if (measurement->reach < 1)
        section_add(section, BLOCK_NOTE,
                    "The experiment tried %s of the change, and its result is scaled up.",
                    whole_percent(measurement->reach));
    FOR_EACH (struct warning, bound, prediction->bounds)
        if (bound->code == WARNING_ALLOCATOR || bound->code == WARNING_STORAGE ||
            bound->code == WARNING_HAND_OVER)
            section_add_labelled(section, BLOCK_WARNING, STYLE_CAUTION,
                                 "The experiment cannot settle this:", bound->message);
}

/* Only a recording has a command to run again. */
static void offer_experiment(struct section *section, const struct prediction *prediction)
{
    if (!prediction->command ||
        (!prediction->bounds->len && !warnings_have(prediction->remarks, WARNING_HOLDERS) &&
         !warnings_have(prediction->remarks, WARNING_TURNS)))
        return;
    g_autoptr(GString) options = g_string_new(NULL);
    FOR_EACH_ITEM (const struct speedup, speedup, prediction->speedups)
        g_string_append_printf(
            options, " --faster %s",
            text_for_shell(name_printf("%s=%g", speedup->function, speedup->cut * 100)));
    section_add(section, BLOCK_PARAGRAPH,
                "To measure it by experiment: shiftprof predict --verify%s%s -- %s", options->str,
                prediction->is_of_server ? " --ready CMD --load CMD" : "", prediction->command);
}

static void add_reappearances(GPtrArray *document, const struct prediction *prediction,
                              const GArray *reappears)
{
    if (reappears->len == 0)
        return;
    struct section *section = document_add_section(
        document, "reappears",
        name_printf("Of the %s of thread time saved, this would return as waiting",
                    format_duration(prediction->saved)),
        NULL);
    struct block *table = section_add_table(section, "rlnnn");
    table_add_heading(table, "time", "state", "thread", "in", "waiting for");
    for (unsigned i = 0; i < MIN(reappears->len, MAX_ROWS); i++) {
        const struct reappearance *in = &g_array_index(reappears, struct reappearance, i);
        table_add_row(table, format_weight_change(in->seconds, "seconds"), state_name(in->state),
                      in->pool, in->function ? in->function : "-",
                      in->awaited.kind ? limit_name(&in->awaited) : "other threads");
    }
}

static void add_notes(struct section *section, const char *label, const GPtrArray *notes)
{
    FOR_EACH (struct warning, note, notes)
        section_add_labelled(section, BLOCK_WARNING, STYLE_CAUTION, label, note->message);
}

void prediction_sections(GPtrArray *document, const struct prediction *prediction,
                         const struct measurement *measurement)
{
    struct section *section = document_add_section(document, "outcome", NULL, NULL);
    if (measurement && !measurement->voids->len) {
        add_measured_outcome(section, prediction, measurement);
        add_figures(document, prediction, measurement);
        add_reappearances(document, prediction, measurement->reappears);
        if (prediction->limit_before.kind != LIMIT_UNKNOWN)
            section_add(document_add_section(document, "limit", NULL, NULL), BLOCK_PARAGRAPH,
                        "Limit now: %s.", limit_phrase(&prediction->limit_before));
        return;
    }
    if (measurement) {
        add_notes(section, "The experiment is void:", measurement->voids);
        section = document_add_section(document, "model", "By the model alone", NULL);
    }
    add_outcome(section, prediction);
    add_notes(section, "Only a bound:", prediction->bounds);
    add_notes(section, "Note:", prediction->remarks);
    if (!measurement)
        offer_experiment(section, prediction);
    add_reappearances(document, prediction, prediction->reappears);
    if (prediction->limit_before.kind == LIMIT_UNKNOWN)
        return;
    section = document_add_section(document, "limit", NULL, NULL);
    section_add(section, BLOCK_PARAGRAPH, "Limit now:  %s.",
                limit_phrase(&prediction->limit_before));
    section_add(section, BLOCK_PARAGRAPH, "Next limit: %s.",
                limit_phrase(&prediction->limit_after));
}

static const struct ranked_function *ranked_at(const struct ranking *ranking, unsigned index)
{
    return &g_array_index(ranking->functions, struct ranked_function, index);
}

static void add_advice(struct section *section, const struct ranking *ranking)
{
    const struct prediction *best = ranked_at(ranking, 0)->halved;
    const char *name = words_function(prediction_function(best));
    if (is_negligible(best))
        section_add(section, BLOCK_PARAGRAPH,
                    "Halving the time of any one function gains next to nothing.");
    else
        block_append(
            block_append(section_add(section, BLOCK_PARAGRAPH, "Start with "), STYLE_STRONG, name),
            STYLE_PLAIN, name_printf(": halving its time gains %s.", gain_words(best)));
    const struct prediction *trap = ranking->overrated;
    if (trap)
        section_add(section, BLOCK_PARAGRAPH,
                    "Removing %s entirely gains %s, though it has %s of the CPU time.",
                    words_function(prediction_function(trap)), gain_words(trap),
                    whole_percent(trap->cpu_share));
    add_limit(section, ranking->limit);
}

static const char *gain_cell(const struct prediction *prediction)
{
    return name_printf("%s%s", prediction->bounds->len ? "≤ " : "",
                       whole_percent(prediction->change));
}

void ranking_sections(GPtrArray *document, const struct ranking *ranking)
{
    struct section *section = document_add_section(document, "outcome", NULL, NULL);
    if (ranking->functions->len == 0) {
        section_add(section, BLOCK_PARAGRAPH,
                    "No function did any work that could be made faster.");
        add_limit(section, ranking->limit);
        return;
    }
    add_advice(section, ranking);
    section = document_add_section(
        document, "ranking", "Time that the run would gain from each function, callees included",
        NULL);
    struct block *table = section_add_table(section, "nrrrl");
    table_add_heading(table, "function", "CPU time", "if halved", "if removed",
                      ranking->limit->limit.kind ? "limit if removed" : "");
    for (unsigned i = 0; i < ranking->functions->len; i++) {
        const struct ranked_function *ranked = ranked_at(ranking, i);
        const struct prediction *removed = ranked->removed;
        if (i < MAX_ROWS || removed == ranking->overrated)
            table_add_row(table, prediction_function(removed), whole_percent(removed->cpu_share),
                          gain_cell(ranked->halved), gain_cell(removed),
                          removed->limit_after.kind ? limit_name(&removed->limit_after) : "");
    }
    add_notes(section, "≤ marks a bound:", ranking->bounds);
}
