#include "output/diff.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "output/limit_text.h"
#include "output/overview_text.h"
#include "output/spot_words.h"
#include "output/story.h"

#include <math.h>

enum {
    MOST_FINDINGS = 20,
    MOST_SLACK = 5,
    MOST_MOVES = 20,
    MOST_OPS = 10,
    MOST_LABEL_SETS = 6,
    PATH_COLUMNS = 90,
    HANG = 4,
};

static void add_ledger_row(struct table *table, const char *name, double a, double b,
                           const char *meaning)
{
    table_add_row(table, name, format_duration(a), format_duration(b),
                  format_weight_change(b - a, "seconds"), meaning);
}

static void print_ledger(const struct comparison *comparison, const struct terminal *terminal)
{
    const struct overview *a = &comparison->sides[SIDE_A], *b = &comparison->sides[SIDE_B];
    if (!profile_is_recording(a->profile) || !profile_is_recording(b->profile) ||
        a->total + b->total == 0)
        return;
    terminal_heading(terminal, name_printf("Ledger: the time of all threads added up, %s",
                                           basis_phrase(comparison->basis)));
    g_autoptr(Table) table = table_create("lrrrl");
    table_add_heading(table, "", "before", "after", "change");
    add_ledger_row(table, "all", a->total, b->total, NULL);
    if (!isnan(a->running + b->running)) {
        add_ledger_row(table, "  running", a->running, b->running, "on a CPU, in any state");
        add_ledger_row(table, "  waiting", fmax(a->total - a->running, 0),
                       fmax(b->total - b->running, 0), "off it");
    }
    for (enum state state = 0; state < STATE_COUNT; state++)
        add_ledger_row(table, state_name(state), a->ledger[state], b->ledger[state],
                       state_meaning(state));
    table_print(table, terminal);
    overview_print_allocations(a, b, terminal);
    const double *agent = comparison->agent_time;
    if (agent[SIDE_A] + agent[SIDE_B] > 0)
        terminal_paragraph(
            terminal, HANG,
            "  Of cpu, %s → %s is the profiler's own, and is left out of the findings.",
            format_duration(agent[SIDE_A]), format_duration(agent[SIDE_B]));
    if (!isnan(comparison->findings.common_factor))
        terminal_paragraph(terminal, HANG,
                           "  A typical function now takes %s the CPU time. The machine's speed "
                           "alone can move that.",
                           format_factor(comparison->findings.common_factor));
}

static const char *samples(const struct spot *spot)
{
    double a = spot->amount[SIDE_A].samples, b = spot->amount[SIDE_B].samples;
    return a + b > 0 ? name_printf("%s / %s", format_count(a), format_count(b)) : NULL;
}

static const char *reason_words(const struct finding *finding)
{
    static const char *const reasons[] = {
        [REASON_IN_OP] = "this waiting counts because it lay inside an op",
        [REASON_REPLACED_WORK] =
            "this waiting counts because it traded places with work in the same threads",
        [REASON_HELD_UP] = "this waiting counts because the run's length changed with it",
    };
    return reasons[finding->reason];
}

static void add_finding(struct table *table, const struct finding *finding, const char *unit)
{
    const struct spot *spot = &finding->spot;
    const char *interval = isfinite(finding->low)
                               ? name_printf("%s to %s", format_weight_change(finding->low, unit),
                                             format_weight_change(finding->high, unit))
                               : NULL;
    table_add_row(table, state_name(spot->place.state), words_finding_where(finding),
                  format_weight_change(spot->change, unit), interval, samples(spot));
    const char *notes[] = {
        spot->place.stack->caller ? words_path(spot->place.stack, PATH_COLUMNS) : NULL,
        words_finding_details(finding),
        reason_words(finding),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++)
        if (notes[i])
            table_add_note(table, notes[i]);
}

static void print_findings(const struct comparison *comparison, const char *title,
                           const GPtrArray *findings, const struct terminal *terminal)
{
    if (!findings->len)
        return;
    bool tested = comparison->findings.tested;
    terminal_heading(terminal, name_printf("%s: %s", title, story_basis(comparison)));
    g_autoptr(Table) table = table_create("lnrrr");
    table_add_heading(table, "state", "where", "change", tested ? "interval" : NULL,
                      tested ? "samples" : NULL);
    for (unsigned i = 0; i < MIN(findings->len, MOST_FINDINGS); i++)
        add_finding(table, findings->pdata[i], comparison->unit);
    table_print(table, terminal);
    if (findings->len > MOST_FINDINGS)
        terminal_paragraph(terminal, HANG, "  And %u more, which --json lists.",
                           findings->len - MOST_FINDINGS);
}

static void print_slack(const GPtrArray *slack, const struct terminal *terminal)
{
    if (!slack->len)
        return;
    terminal_heading(
        terminal, "Not counted: waiting that only follows the run's length or other threads' work");
    g_autoptr(Table) table = table_create("lnlnrr");
    table_add_heading(table, "state", "where", "call", "threads", "before", "after");
    for (unsigned i = 0; i < MIN(slack->len, MOST_SLACK); i++) {
        const struct spot *spot = &((struct finding *)slack->pdata[i])->spot;
        table_add_row(table, state_name(spot->place.state), words_where(spot), spot->place.call,
                      words_threads(spot), format_duration(spot->amount[SIDE_A].weight),
                      format_duration(spot->amount[SIDE_B].weight));
    }
    table_print(table, terminal);
}

static void print_moves(const struct comparison *comparison, const struct terminal *terminal)
{
    if (!comparison->moves->len)
        return;
    terminal_heading(terminal, "Moved, and so neither saved nor added");
    g_autoptr(Table) table = table_create("nrr");
    table_add_heading(table, "", "before", "after");
    for (unsigned i = 0; i < MIN(comparison->moves->len, MOST_MOVES); i++) {
        const struct move *move = comparison->moves->pdata[i];
        table_add_row(table, story_move(move),
                      format_weight(move->weight[SIDE_A], comparison->unit),
                      format_weight(move->weight[SIDE_B], comparison->unit));
    }
    table_print(table, terminal);
}

static const char *op_change_cell(const struct op_change *change, enum statistic statistic)
{
    const struct outcome *outcome = &change->outcomes[statistic];
    double ratio =
        change->latency[SIDE_B]->seconds[statistic] / change->latency[SIDE_A]->seconds[statistic];
    bool shown = outcome->verdict == VERDICT_FASTER || outcome->verdict == VERDICT_SLOWER;
    return name_printf("%s%s", format_change(ratio - 1), shown ? "" : "?");
}

static bool add_op(struct table *table, const struct op_change *change)
{
    bool has_marks = false;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct latency *latency = change->latency[side];
        if (!latency)
            continue;
        has_marks |= latency_has_marks(latency);
        latency_table_add(table, name_printf("%s %s", change->op, side_name(side)), latency);
        for (unsigned i = 0; i < MIN(latency->by_labels->len, MOST_LABEL_SETS); i++) {
            const struct latency *part = latency->by_labels->pdata[i];
            latency_table_add(table, name_printf("  %s", part->labels ? part->labels : "no labels"),
                              part);
        }
    }
    if (change->latency[SIDE_A] && change->latency[SIDE_B])
        table_add_row(table, "change", NULL, op_change_cell(change, STATISTIC_MEAN), NULL,
                      op_change_cell(change, STATISTIC_P50), op_change_cell(change, STATISTIC_P95),
                      op_change_cell(change, STATISTIC_P99), op_change_cell(change, STATISTIC_P999),
                      op_change_cell(change, STATISTIC_MAX));
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (change->latency[side])
            table_add_note(
                table, name_printf("%s, %s", side_name(side), words_tail(change->latency[side])));
    return has_marks;
}

static void print_ops(const GPtrArray *ops, const struct terminal *terminal)
{
    if (!ops->len)
        return;
    terminal_heading(terminal, "Ops: a change marked ? could be noise");
    g_autoptr(Table) table = latency_table_create();
    bool has_marks = false;
    for (unsigned i = 0; i < MIN(ops->len, MOST_OPS); i++)
        has_marks |= add_op(table, ops->pdata[i]);
    latency_table_print(table, has_marks, terminal);
}

static void print_runs(const struct comparison *comparison, const struct terminal *terminal)
{
    terminal_heading(terminal, "What was compared");
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct overview *overview = &comparison->sides[side];
        const char *work = overview->work > 0
                               ? name_printf("; %s of work", format_counted(overview->work, "unit"))
                               : "";
        terminal_paragraph(terminal, HANG, "  %s is %s: %s%s.", words_capitalised(side_name(side)),
                           overview->profile->source, overview_description(overview), work);
    }
    const char *measurement = story_measurement(comparison);
    if (measurement)
        terminal_paragraph(terminal, HANG, "  %s", measurement);
    if (comparison->findings.tested && comparison->findings.sites_tested > 1)
        terminal_paragraph(terminal, HANG,
                           "  The findings' intervals allow for %u places having been tested.",
                           comparison->findings.sites_tested);
}

void diff_print(const struct comparison *comparison, const struct terminal *terminal)
{
    const GPtrArray *warnings = comparison->warnings;
    unsigned shown = diff_print_first_screen(comparison, terminal);
    print_ledger(comparison, terminal);
    if (shown < warnings->len) {
        terminal_blank_line(terminal);
        terminal_warnings(terminal, &(GPtrArray){warnings->pdata + shown, warnings->len - shown});
    }
    print_findings(comparison, "What shrank", comparison->findings.shrank, terminal);
    print_findings(comparison, "What grew", comparison->findings.grew, terminal);
    print_slack(comparison->findings.slack, terminal);
    print_moves(comparison, terminal);
    print_ops(comparison->ops, terminal);
    limit_text_details(terminal, "How busy each resource is now", comparison->sides[SIDE_B].limit);
    print_runs(comparison, terminal);
}
