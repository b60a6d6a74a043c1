#include "report/breakdown.h"

#include "base/format.h"
#include "base/name.h"
#include "report/listing.h"
#include "report/sections.h"
#include "report/sum_cells.h"

#include <string.h>

enum {
    MOST_CALLS_SHOWN = 12,
};

/* "3.72 s of thread time", "1,200 cycles". */
static const char *whole_of(const struct breakdown *breakdown, enum side side)
{
    const struct profile *profile = breakdown->profiles[side];
    const char *amount = format_amount(breakdown->whole[side], profile->unit);
    return profile_is_recording(profile) && profile_is_in_seconds(profile)
               ? name_printf("%s of %s", amount, weight_noun(profile))
               : amount;
}

static void add_side(const struct breakdown *breakdown, enum side side, const char *prefix,
                     struct section *section)
{
    const struct profile *profile = breakdown->profiles[side];
    unsigned runs = profile->runs->len;
    section_add(section, BLOCK_PARAGRAPH, "%s%s: %s %s%s%s.", prefix, profile->source,
                whole_of(breakdown, side), basis_phrase(breakdown->basis),
                profile->partial ? ", after filters" : "",
                runs > 1 ? name_printf(", the mean of %u runs", runs) : "");
}

static const char *explain_extents(const struct breakdown *breakdown)
{
    const char *part = breakdown->options.detail == DETAIL_LINES
                           ? "line"
                           : profile_frame_kind(breakdown->profiles[SIDE_A]);
    return breakdown->has_calls
               ? name_printf(" Self is in the %s itself, and total adds what it calls.", part)
               : "";
}

static void add_introduction(const struct breakdown *breakdown, struct section *section)
{
    if (!breakdown->profiles[SIDE_B]) {
        add_side(breakdown, SIDE_A, "", section);
        section_add(section, BLOCK_PARAGRAPH, "Percentages are of that.%s",
                    explain_extents(breakdown));
        return;
    }
    add_side(breakdown, SIDE_A, "A is ", section);
    add_side(breakdown, SIDE_B, "B is ", section);
    bool has_shares = breakdown->options.relative || breakdown->options.detail == DETAIL_LINES;
    section_add(section, BLOCK_PARAGRAPH, "%s%s%s",
                breakdown->is_tested ? "~ marks a change that may be noise."
                                     : "Any change may be noise.",
                has_shares ? " Percentages are of each side's own figure above." : "",
                explain_extents(breakdown));
}

static void add_top(const struct breakdown_view *view, struct section *section)
{
    const struct breakdown *breakdown = view->breakdown;
    bool two_sides = breakdown->profiles[SIDE_B];
    struct block *table = section_add_table(section, SUM_COLUMNS SUM_COLUMNS "ln");
    struct sum_cells self = sum_headings(two_sides, "self"), total = {0};
    if (breakdown->has_calls)
        total = sum_headings(two_sides, "total");
    table_add_heading(table, SUM_CELLS(self), SUM_CELLS(total),
                      profile_is_recording(breakdown->profiles[SIDE_A]) ? "state" : NULL,
                      profile_frame_kind(breakdown->profiles[SIDE_A]));
    for (unsigned i = 0; i < view->shown; i++) {
        const struct row *row = breakdown->functions->pdata[i];
        self = sum_cells(breakdown, &row->sums[EXTENT_SELF]);
        if (breakdown->has_calls)
            total = sum_cells(breakdown, &row->sums[EXTENT_TOTAL]);
        const char *state = sum_state(breakdown, &row->sums[breakdown->options.order])
                                ?: sum_state(breakdown, &row->sums[EXTENT_TOTAL]);
        struct table_row *added =
            table_add_row(table, SUM_CELLS(self), SUM_CELLS(total), state, row->key.function);
        sum_cells_style(added, 0, self);
        sum_cells_style(added, strlen(SUM_COLUMNS), total);
    }
}

static void add_sum(struct block *table, const struct breakdown *breakdown, const char *role,
                    const struct sum *sum, const char *name)
{
    struct sum_cells cells = sum_cells(breakdown, sum);
    sum_cells_style(table_add_row(table, role, cells.first ?: "0", cells.second, cells.change,
                                  sum_state(breakdown, sum), name),
                    1, cells);
}

static void add_calls(struct block *table, const struct breakdown *breakdown, const char *role,
                      const GPtrArray *rows)
{
    for (unsigned i = 0; rows && i < MIN(rows->len, MOST_CALLS_SHOWN); i++) {
        const struct row *row = rows->pdata[i];
        add_sum(table, breakdown, i ? NULL : role, &row->sums[EXTENT_TOTAL], row->key.other);
    }
    if (rows && rows->len > MOST_CALLS_SHOWN)
        table_add_row(table, NULL, NULL, NULL, NULL, NULL,
                      name_printf("and %u more (--json has all)", rows->len - MOST_CALLS_SHOWN));
}

/* Its callers and callees are there only for `peek`. */
static void add_function(const struct breakdown *breakdown, const struct row *function,
                         struct section *section)
{
    struct block *table = section_add_table(section, "l" SUM_COLUMNS "ln");
    if (breakdown->profiles[SIDE_B])
        table_add_heading(table, NULL, "A", "B", "change");
    add_sum(table, breakdown, "total", &function->sums[EXTENT_TOTAL], NULL);
    add_sum(table, breakdown, "self", &function->sums[EXTENT_SELF], NULL);
    add_calls(table, breakdown, "calls", function->parts[ROW_CALLEE]);
    add_calls(table, breakdown, "called by", function->parts[ROW_CALLER]);
}

static void add_notes(const struct breakdown_view *view, struct section *section)
{
    const struct breakdown *breakdown = view->breakdown;
    unsigned hidden = breakdown->functions->len - view->shown;
    bool is_buried = breakdown->options.detail == DETAIL_NONE &&
                     breakdown->parked_share > SHARE_MOST && !breakdown->profiles[SIDE_A]->partial;
    if (hidden)
        section_add(section, BLOCK_PARAGRAPH, "%s more not shown. For all: --limit 0",
                    format_count(hidden));
    if (is_buried)
        section_add(section, BLOCK_PARAGRAPH,
                    "%s of all the time is parked. To leave waits out: --state -wait,-idle",
                    format_share(breakdown->parked_share));
    section_add_warnings(section, view->warnings, 0, view->warnings->len);
}

GPtrArray *report_breakdown(const struct breakdown_view *view)
{
    const struct breakdown *breakdown = view->breakdown;
    GPtrArray *document = document_create();
    struct section *section = document_add_section(document, "functions", NULL, NULL);
    add_introduction(breakdown, section);
    if (breakdown->options.detail == DETAIL_NONE && view->shown)
        add_top(view, section);
    for (unsigned i = 0; breakdown->options.detail != DETAIL_NONE && i < view->shown; i++) {
        const struct row *function = breakdown->functions->pdata[i];
        add_function(breakdown, function,
                     document_add_section(document, "function", function->key.function, NULL));
        if (breakdown->options.detail == DETAIL_LINES)
            listing_add(view, function, document_add_section(document, "lines", NULL, NULL));
    }
    add_notes(view, document_add_section(document, "notes", NULL, NULL));
    return document;
}
