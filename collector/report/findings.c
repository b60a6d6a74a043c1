/* What shrank, what grew, what only moved and what does not count. */
#include "report/sections.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "report/words.h"

#include <math.h>

#define ROW_SHARE 0.12 /* of the largest change, for a finding to be on the first screen */
#define SAME_COUNT 0.02

enum {
    MOST_FINDINGS = 20,
    MOST_SLACK = 5,
    MOST_MOVES = 20,
    MOST_MAIN_MOVES = 3,
};

/* "thread time per run, seen once" */
static const char *basis_words(const struct aggregate *aggregate, const struct findings *findings)
{
    return name_printf("%s %s%s", weight_noun(aggregate->profiles[SIDE_A]),
                       basis_phrase(aggregate->basis),
                       !findings->tested     ? ", untested"
                       : findings->seen_once ? ", seen once"
                                             : "");
}

static const struct hotspot *hotspot_at(const GPtrArray *findings, unsigned index)
{
    return &((const struct finding *)findings->pdata[index])->hotspot;
}

static double change_at(const GPtrArray *findings, unsigned index)
{
    return index < findings->len ? fabs(hotspot_at(findings, index)->change) : 0;
}

/* Returns whether any is named by its offset. */
static bool add_main_rows(struct block *table, const GPtrArray *findings, unsigned count,
                          const char *unit, double largest)
{
    enum {
        CHANGE_COLUMN = 4,
        BAR_COLUMN
    };
    bool has_offset = false;
    for (unsigned i = 0; i < count; i++) {
        const struct hotspot *hotspot = hotspot_at(findings, i);
        struct table_row *row = table_add_row(table, state_name(hotspot->state),
                                              words_finding_where(findings->pdata[i]),
                                              format_weight(hotspot->amount[SIDE_A].weight, unit),
                                              format_weight(hotspot->amount[SIDE_B].weight, unit),
                                              format_weight_change(hotspot->change, unit));
        row_cell(row, CHANGE_COLUMN)->style = row_cell(row, BAR_COLUMN)->style =
            hotspot->change < 0 ? STYLE_BETTER : STYLE_WORSE;
        row->bar = fabs(hotspot->change) / largest;
        row_add_note(row, words_finding_details(findings->pdata[i]));
        has_offset |= hotspot->is_unnamed;
    }
    return has_offset;
}

void add_main_findings(struct section *section, const struct comparison *comparison, unsigned rows)
{
    const GPtrArray *shrank = comparison->findings.shrank, *grew = comparison->findings.grew;
    unsigned less = MIN(shrank->len, 1), more = MIN(grew->len, 1);
    if (!less && !more)
        return;
    double largest = fmax(change_at(shrank, 0), change_at(grew, 0));
    while (less + more < rows &&
           fmax(change_at(shrank, less), change_at(grew, more)) >= ROW_SHARE * largest)
        ++*(change_at(shrank, less) >= change_at(grew, more) ? &less : &more);

    struct block *table = section_add_table(section, "snrrrb");
    table_add_heading(table, "state", profile_frame_kind(comparison->sides[SIDE_A].profile),
                      "before", "after", "change");
    bool has_offset = add_main_rows(table, shrank, less, comparison->unit, largest);
    has_offset |= add_main_rows(table, grew, more, comparison->unit, largest);

    unsigned left_out = shrank->len + grew->len - less - more;
    const char *rest =
        left_out ? name_printf("; %s below", format_counted(left_out, "smaller change")) : "";
    block_append(section_add_block(section, BLOCK_NOTE), STYLE_FAINT,
                 name_printf("(%s%s%s)", basis_words(comparison->aggregate, &comparison->findings),
                             has_offset ? "; some code is stripped" : "", rest));
}

static bool leads_with_allocator(const GPtrArray *findings)
{
    return findings->len && hotspot_at(findings, 0)->state == STATE_ALLOCATOR;
}

void add_allocator_change(struct section *section, const struct comparison *comparison)
{
    bool grew = leads_with_allocator(comparison->findings.grew);
    double a = comparison->counters.sides[SIDE_A].allocations,
           b = comparison->counters.sides[SIDE_B].allocations;
    if (!(grew || leads_with_allocator(comparison->findings.shrank)) || isnan(a + b) ||
        !profile_is_in_seconds(comparison->sides[SIDE_A].profile))
        return;
    const char *contention = words_allocator_lock(comparison->allocator[grew ? SIDE_B : SIDE_A]);
    const char *basis = comparison->basis == BASIS_PER_RUN
                            ? ""
                            : name_printf(" %s", basis_phrase(comparison->basis));
    const char *count = fabs(b / a - 1) < SAME_COUNT ? "as many as before"
                        : b < a                      ? "fewer"
                                                     : "more";
    section_add(section, BLOCK_PARAGRAPH, "Allocations%s: %s (%s → %s).%s", basis, count,
                format_count(a), format_count(b),
                contention ? name_printf(" %s, %s.", grew ? "Now" : "Before", contention) : "");
}

void add_main_moves(struct section *section, const GPtrArray *moves)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(moves->len, MOST_MAIN_MOVES); i++)
        g_string_append_printf(list, "%s%s", i ? "; " : "", words_move(moves->pdata[i]));
    if (moves->len > MOST_MAIN_MOVES)
        g_string_append_printf(list, "; and %u more", moves->len - MOST_MAIN_MOVES);
    if (moves->len)
        section_add(section, BLOCK_PARAGRAPH, "Moved, not saved: %s.", list->str);
}

static void add_finding(struct block *table, const struct finding *finding, const char *unit)
{
    static const char *const reasons[] = {
        [REASON_IN_OP] = "this waiting counts because it lay inside an op",
        [REASON_REPLACED_WORK] =
            "this waiting counts because it traded places with work in the same threads",
        [REASON_HELD_UP] = "this waiting counts because the run's length changed with it",
    };
    const struct hotspot *hotspot = &finding->hotspot;
    double a = hotspot->amount[SIDE_A].samples, b = hotspot->amount[SIDE_B].samples;
    const char *interval = name_printf("%s to %s", format_weight_change(finding->low, unit),
                                       format_weight_change(finding->high, unit));
    struct table_row *row = table_add_row(
        table, state_name(hotspot->state), words_finding_where(finding),
        format_weight_change(hotspot->change, unit), isfinite(finding->low) ? interval : NULL,
        a + b > 0 ? name_printf("%s / %s", format_count(a), format_count(b)) : NULL);
    row->function = hotspot->function;
    row_add_note(row, hotspot->stack->caller ? words_path(hotspot->stack) : NULL);
    row_add_note(row, words_finding_details(finding));
    row_add_note(row, reasons[finding->reason]);
}

static void changes_section(GPtrArray *document, const char *id, const char *title,
                            const GPtrArray *findings, const struct aggregate *aggregate,
                            const struct findings *all)
{
    if (!findings->len)
        return;
    bool tested = all->tested;
    struct section *section =
        document_add_section(document, id, title, basis_words(aggregate, all));
    section->is_essential = true;
    struct block *table = section_add_table(section, "snrrr");
    table_add_heading(table, "state", "where", "change", tested ? "interval" : NULL,
                      tested ? "samples" : NULL);
    for (unsigned i = 0; i < MIN(findings->len, MOST_FINDINGS); i++)
        add_finding(table, findings->pdata[i], aggregate->profiles[SIDE_A]->unit);
    if (findings->len > MOST_FINDINGS)
        section_add(section, BLOCK_NOTE, "And %u more, which --json lists.",
                    findings->len - MOST_FINDINGS);
}

static void slack_section(GPtrArray *document, const GPtrArray *slack)
{
    struct section *section =
        document_add_section(document, "slack", "Not counted",
                             "waiting that only follows the run's length or other threads' work");
    struct block *table = section_add_table(section, "snlnrr");
    table_add_heading(table, "state", "where", "call", "threads", "before", "after");
    for (unsigned i = 0; i < MIN(slack->len, MOST_SLACK); i++) {
        const struct hotspot *hotspot = hotspot_at(slack, i);
        table_add_row(table, state_name(hotspot->state), words_where(hotspot), hotspot->main->call,
                      words_threads(hotspot), format_duration(hotspot->amount[SIDE_A].weight),
                      format_duration(hotspot->amount[SIDE_B].weight));
    }
}

static void moves_section(GPtrArray *document, const GPtrArray *moves, const char *unit)
{
    struct section *section =
        document_add_section(document, "moves", "Moved, and so neither saved nor added", NULL);
    struct block *table = section_add_table(section, "nrr");
    table_add_heading(table, "", "before", "after");
    for (unsigned i = 0; i < MIN(moves->len, MOST_MOVES); i++) {
        const struct move *move = moves->pdata[i];
        table_add_row(table, words_move(move), format_weight(move->weight[SIDE_A], unit),
                      format_weight(move->weight[SIDE_B], unit));
    }
}

void findings_sections(GPtrArray *document, const struct comparison *comparison)
{
    const struct findings *findings = &comparison->findings;
    changes_section(document, "shrank", "What shrank", findings->shrank, comparison->aggregate,
                    findings);
    changes_section(document, "grew", "What grew", findings->grew, comparison->aggregate, findings);
    if (findings->slack->len)
        slack_section(document, findings->slack);
    if (comparison->moves->len)
        moves_section(document, comparison->moves, comparison->unit);

    const struct aggregate *by_bytes = comparison->counters.by_bytes;
    const struct findings *allocations = &comparison->counters.allocations;
    if (!by_bytes || aggregate_column(comparison->aggregate, SIDE_A) == VALUE_BYTES)
        return;
    changes_section(document, "allocates_less", "What allocates less", allocations->shrank,
                    by_bytes, allocations);
    changes_section(document, "allocates_more", "What allocates more", allocations->grew, by_bytes,
                    allocations);
}
