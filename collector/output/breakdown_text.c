#include "output/breakdown_view.h"

#include "base/format.h"
#include "base/name.h"
#include "output/figure_cells.h"
#include "output/listing.h"
#include "output/table.h"

#include <string.h>

enum {
    MOST_CALLS_SHOWN = 12,
};

/* "3.72 s of thread time", "1,200 cycles". */
static const char *whole_of(const struct breakdown *breakdown, enum side side)
{
    const struct profile *profile = breakdown->profiles[side];
    const char *amount = format_weight(breakdown->whole[side], profile->unit);
    if (profile_is_in_seconds(profile))
        return profile_is_recording(profile) ? name_printf("%s of thread time", amount) : amount;
    return strcmp(profile->unit, "bytes") == 0 ? amount
                                               : name_printf("%s %s", amount, profile->unit);
}

static void print_side(const struct breakdown *breakdown, enum side side, const char *prefix,
                       const struct terminal *terminal)
{
    const struct profile *profile = breakdown->profiles[side];
    unsigned runs = profile->runs->len;
    terminal_paragraph(terminal, 2, "%s%s: %s %s%s%s.", prefix, profile->source,
                       whole_of(breakdown, side), basis_phrase(breakdown->basis),
                       profile->partial ? ", after filters" : "",
                       runs > 1 ? name_printf(", the mean of %u runs", runs) : "");
}

static const char *explain_extents(const struct breakdown *breakdown)
{
    const char *part = breakdown->options.detail == DETAIL_LINES ? "line" : breakdown->profiles[SIDE_A]->grouped_by ?: "function";
    return breakdown->has_calls
               ? name_printf(" Self is in the %s itself, and total adds what it calls.", part)
               : "";
}

static void print_introduction(const struct breakdown *breakdown, const struct terminal *terminal)
{
    if (!breakdown->profiles[SIDE_B]) {
        print_side(breakdown, SIDE_A, "", terminal);
        terminal_paragraph(terminal, 0, "Percentages are of that.%s", explain_extents(breakdown));
        return;
    }
    print_side(breakdown, SIDE_A, "A is ", terminal);
    print_side(breakdown, SIDE_B, "B is ", terminal);
    bool has_shares = breakdown->options.relative || breakdown->options.detail == DETAIL_LINES;
    terminal_paragraph(terminal, 0, "%s%s%s",
                       breakdown->is_tested ? "~ marks a change that may be noise."
                                            : "Any change may be noise.",
                       has_shares ? " Percentages are of each side's own figure above." : "",
                       explain_extents(breakdown));
}

static void print_top(const struct breakdown_view *view, const struct terminal *terminal)
{
    const struct breakdown *breakdown = view->breakdown;
    bool two_sides = breakdown->profiles[SIDE_B];
    g_autoptr(Table) table = table_create(FIGURE_COLUMNS FIGURE_COLUMNS "ln");
    struct figure_cells self = figure_headings(two_sides, "self"), total = {0};
    if (breakdown->has_calls)
        total = figure_headings(two_sides, "total");
    table_add_heading(table, FIGURE_CELLS(self), FIGURE_CELLS(total),
                      profile_is_recording(breakdown->profiles[SIDE_A]) ? "state" : NULL,
                      breakdown->profiles[SIDE_A]->grouped_by ?: "function");
    for (unsigned i = 0; i < view->shown; i++) {
        const struct row *row = breakdown->functions->pdata[i];
        self = figure_cells(breakdown, &row->figures[EXTENT_SELF], terminal);
        if (breakdown->has_calls)
            total = figure_cells(breakdown, &row->figures[EXTENT_TOTAL], terminal);
        const char *state = figure_state(breakdown, &row->figures[breakdown->options.order])
                                ?: figure_state(breakdown, &row->figures[EXTENT_TOTAL]);
        table_add_row(table, FIGURE_CELLS(self), FIGURE_CELLS(total), state, row->key.function);
    }
    terminal_blank_line(terminal);
    table_print(table, terminal);
}

static void add_figure(struct table *table, const struct breakdown *breakdown, const char *role,
                       const struct figure *figure, const char *name,
                       const struct terminal *terminal)
{
    struct figure_cells cells = figure_cells(breakdown, figure, terminal);
    table_add_row(table, role, cells.first ?: "0", cells.second, cells.change,
                  figure_state(breakdown, figure), name);
}

static void add_calls(struct table *table, const struct breakdown *breakdown, const char *role,
                      const GPtrArray *rows, const struct terminal *terminal)
{
    for (unsigned i = 0; rows && i < MIN(rows->len, MOST_CALLS_SHOWN); i++) {
        const struct row *row = rows->pdata[i];
        add_figure(table, breakdown, i ? NULL : role, &row->figures[EXTENT_TOTAL], row->key.other,
                   terminal);
    }
    if (rows && rows->len > MOST_CALLS_SHOWN)
        table_add_row(table, NULL, NULL, NULL, NULL, NULL,
                      name_printf("and %u more (--json has all)", rows->len - MOST_CALLS_SHOWN));
}

/* Its callers and callees are there only for `peek`. */
static void print_function(const struct breakdown *breakdown, const struct row *function,
                           const struct terminal *terminal)
{
    g_autoptr(Table) table = table_create("l" FIGURE_COLUMNS "ln");
    if (breakdown->profiles[SIDE_B])
        table_add_heading(table, NULL, "A", "B", "change");
    add_figure(table, breakdown, "total", &function->figures[EXTENT_TOTAL], NULL, terminal);
    add_figure(table, breakdown, "self", &function->figures[EXTENT_SELF], NULL, terminal);
    add_calls(table, breakdown, "calls", function->parts[ROW_CALLEE], terminal);
    add_calls(table, breakdown, "called by", function->parts[ROW_CALLER], terminal);
    terminal_heading(terminal, function->key.function);
    table_print(table, terminal);
}

static void print_notes(const struct breakdown_view *view, const struct terminal *terminal)
{
    const double most = 0.5;
    const struct breakdown *breakdown = view->breakdown;
    unsigned hidden = breakdown->functions->len - view->shown;
    bool is_buried = breakdown->options.detail == DETAIL_NONE && breakdown->passive_share > most &&
                     !breakdown->profiles[SIDE_A]->partial;
    if (hidden || is_buried || view->warnings->len)
        terminal_blank_line(terminal);
    if (hidden)
        terminal_paragraph(terminal, 0, "%s more not shown. For all: --limit 0",
                           format_count(hidden));
    if (is_buried)
        terminal_paragraph(
            terminal, 0,
            "%s of all the time is in wait or idle. To leave that out: --state -wait,-idle",
            format_share(breakdown->passive_share));
    terminal_warnings(terminal, view->warnings);
}

void breakdown_print(const struct breakdown_view *view, const struct terminal *terminal)
{
    const struct breakdown *breakdown = view->breakdown;
    print_introduction(breakdown, terminal);
    if (breakdown->options.detail == DETAIL_NONE && view->shown)
        print_top(view, terminal);
    for (unsigned i = 0; breakdown->options.detail != DETAIL_NONE && i < view->shown; i++) {
        print_function(breakdown, breakdown->functions->pdata[i], terminal);
        if (breakdown->options.detail == DETAIL_LINES) {
            terminal_blank_line(terminal);
            listing_print(view, breakdown->functions->pdata[i], terminal);
        }
    }
    print_notes(view, terminal);
}
