/* The latencies of ops, and their tails. */
#include "report/sections.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "report/words.h"

#include <math.h>

enum {
    MOST_OPS = 10,
    MOST_LABEL_SETS = 10,
};

struct ops_table {
    struct section *section;
    struct block *table;
    bool has_marks;
};

static struct ops_table ops_table_open(GPtrArray *document, const char *subtitle)
{
    struct ops_table ops = {.section = document_add_section(document, "latency", "Ops", subtitle)};
    ops.table = section_add_table(ops.section, "nrrrrrrrr");
    table_add_heading(ops.table, "op", "count", "mean", "on CPU", "p50", "p95", "p99", "p99.9",
                      "max");
    return ops;
}

static void ops_table_close(const struct ops_table *ops, unsigned count)
{
    if (count > MOST_OPS)
        section_add(ops->section, BLOCK_NOTE, "And %s more, which --html and --json list.",
                    format_count(count - MOST_OPS));
    if (ops->has_marks)
        section_add(ops->section, BLOCK_NOTE,
                    "* Too few to tell: p99 takes %s instances, and p99.9 %s.",
                    format_count(statistic_observations_needed(STATISTIC_P99)),
                    format_count(statistic_observations_needed(STATISTIC_P999)));
}

static struct table_row *add_row(struct block *table, const char *name, const char *count,
                                 const char *on_cpu, const char *cells[STATISTIC_COUNT])
{
    return table_add_row(table, name, count, cells[STATISTIC_MEAN], on_cpu, cells[STATISTIC_P50],
                         cells[STATISTIC_P95], cells[STATISTIC_P99], cells[STATISTIC_P999],
                         cells[STATISTIC_MAX]);
}

static unsigned statistic_column(enum statistic statistic)
{
    return statistic + (statistic == STATISTIC_MEAN ? 2 : 3);
}

/* With a row for each set of labels. Returns the last. */
static struct table_row *add_latency(struct ops_table *ops, const char *name,
                                     const struct latency *latency)
{
    const char *cells[STATISTIC_COUNT];
    for (enum statistic statistic = 0; statistic < STATISTIC_COUNT; statistic++) {
        bool is_settled = latency_is_settled(latency, statistic);
        cells[statistic] = name_printf("%s%s", is_settled ? "" : "*",
                                       format_duration(latency->seconds[statistic]));
        ops->has_marks |= !is_settled;
    }
    struct table_row *row = add_row(ops->table, name, format_count(latency->count),
                                    format_duration(latency->on_cpu), cells);
    for (unsigned i = 0; i < MIN(latency->by_labels->len, MOST_LABEL_SETS); i++) {
        const struct latency *part = latency->by_labels->pdata[i];
        row = add_latency(ops, name_printf("  %s", part->labels ?: "no labels"), part);
    }
    return row;
}

void latencies_section(GPtrArray *document, const GPtrArray *latencies)
{
    if (!latencies->len)
        return;
    struct ops_table ops = ops_table_open(document, NULL);
    for (unsigned i = 0; i < MIN(latencies->len, MOST_OPS); i++) {
        const struct latency *latency = latencies->pdata[i];
        row_add_note(add_latency(&ops, latency->op, latency), words_tail(latency));
    }
    ops_table_close(&ops, latencies->len);
}

static void add_op_change(struct ops_table *ops, const struct op_change *change)
{
    const struct latency *const *latency = change->latency;
    struct table_row *row = NULL;
    FOR_EACH_SIDE (side)
        if (latency[side])
            row =
                add_latency(ops, name_printf("%s %s", change->op, side_name(side)), latency[side]);
    if (latency[SIDE_A] && latency[SIDE_B]) {
        const char *cells[STATISTIC_COUNT];
        for (enum statistic i = 0; i < STATISTIC_COUNT; i++)
            cells[i] = name_printf(
                "%s%s",
                format_change(latency[SIDE_B]->seconds[i] / latency[SIDE_A]->seconds[i] - 1),
                verdict_is_change(change->outcomes[i].verdict) ? "" : "?");
        row = add_row(ops->table, "change", NULL, NULL, cells);
        for (enum statistic i = 0; i < STATISTIC_COUNT; i++)
            if (verdict_is_change(change->outcomes[i].verdict))
                row_cell(row, statistic_column(i))->style =
                    change->outcomes[i].verdict == VERDICT_FASTER ? STYLE_BETTER : STYLE_WORSE;
    } else {
        row_add_note(row, latency[SIDE_A] ? "seen only before" : "seen only after");
    }
    FOR_EACH_SIDE (side)
        if (latency[side])
            row_add_note(row, name_printf("%s, %s", side_name(side), words_tail(latency[side])));
}

/* The time that the change in its mean comes to, in a run. A side that lacks the op took none. */
static double time_changed(const struct op_change *change)
{
    double mean[SIDE_COUNT] = {0}, count = 0;
    FOR_EACH_SIDE (side) {
        if (!change->latency[side])
            continue;
        mean[side] = change->latency[side]->seconds[STATISTIC_MEAN];
        count = fmax(count, change->latency[side]->count);
    }
    return fabs(mean[SIDE_B] - mean[SIDE_A]) * count;
}

static int larger_change_first(const void *left, const void *right)
{
    double a = time_changed(ELEMENT(struct op_change, left));
    double b = time_changed(ELEMENT(struct op_change, right));
    return COMPARE(b, a);
}

GPtrArray *op_changes_largest_first(const GPtrArray *changes)
{
    GPtrArray *sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)changes, NULL, NULL);
    g_ptr_array_sort(sorted, larger_change_first);
    return sorted;
}

void op_changes_section(GPtrArray *document, const GPtrArray *changes)
{
    if (!changes->len)
        return;
    g_autoptr(GPtrArray) sorted = op_changes_largest_first(changes);
    struct ops_table ops = ops_table_open(
        document, "the largest change in time first; a change marked ? could be noise");
    for (unsigned i = 0; i < MIN(sorted->len, MOST_OPS); i++)
        add_op_change(&ops, sorted->pdata[i]);
    ops_table_close(&ops, sorted->len);
}

/* Of the op that is the outcome, or else of the one with the most time. */
void add_tail_change(struct section *section, const struct comparison *comparison)
{
    const char *wanted = comparison->outcome.metric.op;
    FOR_EACH (struct op_change, change, comparison->ops) {
        if ((wanted && change->op != wanted) || !change->latency[SIDE_A] ||
            !change->latency[SIDE_B])
            continue;
        FOR_EACH_SIDE (side)
            section_add(section, BLOCK_PARAGRAPH, "Tail of %s %s: %s.", change->op, side_name(side),
                        words_tail(change->latency[side]));
        return;
    }
}
