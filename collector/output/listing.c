#include "output/listing.h"

#include "base/name.h"
#include "input/source_text.h"
#include "output/figure_cells.h"
#include "output/table.h"

enum {
    CONTEXT_LINES = 2,
};

/* The lines of one file, in one build. */
struct listing {
    const struct breakdown *breakdown;
    const struct terminal *terminal;
    struct row *const *rows;
    unsigned count;
    enum side side; /* the one that has these lines, or SIDE_COUNT for both */
    const struct source_text *text;
};

static struct listing listing_at(const struct breakdown_view *view, const GPtrArray *lines,
                                 unsigned first)
{
    struct listing listing = {.breakdown = view->breakdown,
                              .rows = (struct row **)lines->pdata + first};
    const struct row_key *key = &listing.rows[0]->key;
    bool in_a = false, in_b = false;
    for (; first + listing.count < lines->len; listing.count++) {
        const struct row *row = listing.rows[listing.count];
        if (row->key.other != key->other || row->key.build_id != key->build_id)
            break;
        in_a |= row->figures[EXTENT_TOTAL].value[SIDE_A] != 0;
        in_b |= row->figures[EXTENT_TOTAL].value[SIDE_B] != 0;
    }
    listing.side = in_a && in_b ? SIDE_COUNT : in_b ? SIDE_B : SIDE_A;
    listing.text = g_hash_table_lookup(view->sources, key->other);
    return listing;
}

static bool was_edited_since(const struct listing *listing)
{
    const GPtrArray *runs = listing->breakdown->profiles[listing->side == SIDE_B]->runs;
    return listing->text->modified > ((struct run *)runs->pdata[0])->started;
}

static void print_title(struct listing *listing)
{
    const char *file = listing->rows[0]->key.other;
    bool is_one_of_two = listing->breakdown->profiles[SIDE_B] && listing->side != SIDE_COUNT;
    const char *remark = "";
    if (!file) {
        remark = ". Build with -g, or install the debug package.";
    } else if (!listing->text) {
        remark = " was not found. Say where it is with --source.";
    } else if (was_edited_since(listing) && is_one_of_two) {
        remark = " has changed since that run, so its text is not shown.";
        listing->text = NULL;
    } else if (was_edited_since(listing)) {
        remark = " has changed since the run, so its text may not match.";
    }
    const char *side = !is_one_of_two ? "" : listing->side == SIDE_A ? "In A: " : "In B: ";
    terminal_paragraph(listing->terminal, 2, "  %s%s%s", side, listing->text ? listing->text->path : file ?: "No source lines are known", remark);
}

static struct figure_cells cells_of(const struct listing *listing, const struct figure *figure)
{
    return listing->side == SIDE_COUNT
               ? figure_cells(listing->breakdown, figure, listing->terminal)
               : figure_cells_of_side(listing->breakdown, figure, listing->side);
}

/* `row` is NULL for a line that is there only for context. */
static void add_line(struct table *table, const struct listing *listing, unsigned number,
                     const struct row *row)
{
    struct figure_cells self = {0}, total = {0};
    if (row) {
        self = cells_of(listing, &row->figures[EXTENT_SELF]);
        total = cells_of(listing, &row->figures[EXTENT_TOTAL]);
    }
    table_add_row(table, FIGURE_CELLS(self), FIGURE_CELLS(total),
                  row ? figure_state(listing->breakdown, &row->figures[EXTENT_TOTAL]) : NULL,
                  number ? name_printf("%u", number) : "?",
                  source_text_line(listing->text, number));
}

static void add_context(struct table *table, const struct listing *listing, unsigned from,
                        unsigned until)
{
    for (unsigned number = from; number < until && source_text_line(listing->text, number);
         number++)
        add_line(table, listing, number, NULL);
}

static void print_lines(const struct listing *listing)
{
    g_autoptr(Table) table = table_create(FIGURE_COLUMNS FIGURE_COLUMNS "lrl");
    struct figure_cells self = figure_headings(listing->side == SIDE_COUNT, "self");
    struct figure_cells total = figure_headings(listing->side == SIDE_COUNT, "total");
    table_add_heading(table, FIGURE_CELLS(self), FIGURE_CELLS(total),
                      profile_is_recording(listing->breakdown->profiles[SIDE_A]) ? "state" : NULL,
                      "line");
    unsigned next = 1; /* the first line not yet shown */
    for (unsigned i = 0; i < listing->count; i++) {
        unsigned line = listing->rows[i]->key.line;
        unsigned from = MAX(next, line - MIN(line, CONTEXT_LINES));
        if (listing->text && next > 1 && from > next)
            table_add_row(table, NULL, NULL, NULL, NULL, NULL, NULL, NULL, "...");
        add_context(table, listing, from, line);
        add_line(table, listing, line, listing->rows[i]);
        if (!line)
            continue;
        next = line + 1 + CONTEXT_LINES;
        if (i + 1 < listing->count)
            next = MIN(next, listing->rows[i + 1]->key.line);
        add_context(table, listing, line + 1, next);
    }
    table_print(table, listing->terminal);
}

void listing_print(const struct breakdown_view *view, const struct row *function,
                   const struct terminal *terminal)
{
    const GPtrArray *lines = function->parts[ROW_LINE];
    static const enum side order[] = {SIDE_COUNT, SIDE_A, SIDE_B};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        for (unsigned first = 0; first < lines->len;) {
            struct listing listing = listing_at(view, lines, first);
            listing.terminal = terminal;
            first += listing.count;
            if (listing.side != order[i])
                continue;
            print_title(&listing);
            if (listing.rows[0]->key.other)
                print_lines(&listing);
        }
}
