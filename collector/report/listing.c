#include "report/listing.h"

#include "base/name.h"
#include "input/source_text.h"
#include "report/sum_cells.h"

#include <string.h>

enum {
    CONTEXT_LINES = 2,
};

/* The lines of one file, in one build. */
struct listing {
    const struct breakdown *breakdown;
    struct section *section;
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
        in_a |= row->sums[EXTENT_TOTAL].value[SIDE_A] != 0;
        in_b |= row->sums[EXTENT_TOTAL].value[SIDE_B] != 0;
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

static void add_title(struct listing *listing)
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
    section_add(listing->section, BLOCK_NOTE, "%s%s%s", side, listing->text ? listing->text->path : file ?: "No source lines are known", remark);
}

static struct sum_cells cells_of(const struct listing *listing, const struct sum *sum)
{
    return listing->side == SIDE_COUNT ? sum_cells(listing->breakdown, sum)
                                       : sum_cells_of_side(listing->breakdown, sum, listing->side);
}

/* `row` is NULL for a line that is there only for context. */
static void add_line(struct block *table, const struct listing *listing, unsigned number,
                     const struct row *row)
{
    struct sum_cells self = {0}, total = {0};
    if (row) {
        self = cells_of(listing, &row->sums[EXTENT_SELF]);
        total = cells_of(listing, &row->sums[EXTENT_TOTAL]);
    }
    struct table_row *added = table_add_row(
        table, SUM_CELLS(self), SUM_CELLS(total),
        row ? sum_state(listing->breakdown, &row->sums[EXTENT_TOTAL]) : NULL,
        number ? name_printf("%u", number) : "?", source_text_line(listing->text, number));
    sum_cells_style(added, 0, self);
    sum_cells_style(added, strlen(SUM_COLUMNS), total);
}

static void add_context(struct block *table, const struct listing *listing, unsigned from,
                        unsigned until)
{
    for (unsigned number = from; number < until && source_text_line(listing->text, number);
         number++)
        add_line(table, listing, number, NULL);
}

static void add_lines(const struct listing *listing)
{
    struct block *table = section_add_table(listing->section, SUM_COLUMNS SUM_COLUMNS "lrl");
    struct sum_cells self = sum_headings(listing->side == SIDE_COUNT, "self");
    struct sum_cells total = sum_headings(listing->side == SIDE_COUNT, "total");
    table_add_heading(table, SUM_CELLS(self), SUM_CELLS(total),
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
}

void listing_add(const struct breakdown_view *view, const struct row *function,
                 struct section *section)
{
    const GPtrArray *lines = function->parts[ROW_LINE];
    static const enum side order[] = {SIDE_COUNT, SIDE_A, SIDE_B};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        for (unsigned first = 0; first < lines->len;) {
            struct listing listing = listing_at(view, lines, first);
            listing.section = section;
            first += listing.count;
            if (listing.side != order[i])
                continue;
            add_title(&listing);
            if (listing.rows[0]->key.other)
                add_lines(&listing);
        }
}
