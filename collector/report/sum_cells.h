/* The cells that show a breakdown's figure: a weight and its share for one profile; before, after
 * and the change for two. */
#pragma once

#include "compare/breakdown.h"
#include "report/document.h"

/* Spreads the cells over a table's row. Their columns are SUM_COLUMNS. */
#define SUM_CELLS(cells) (cells).first, (cells).second, (cells).change
#define SUM_COLUMNS "rrr"

struct sum_cells {
    const char *first, *second, *change;
    enum style style; /* of the change */
};

/* Empty if the figure is nothing. */
struct sum_cells sum_cells(const struct breakdown *breakdown, const struct sum *sum);

void sum_cells_style(struct table_row *row, unsigned first_column, struct sum_cells cells);

/* Without a change, for a figure that belongs to one of two sides. */
struct sum_cells sum_cells_of_side(const struct breakdown *breakdown, const struct sum *sum,
                                   enum side side);

/* `name` is "self" or "total". */
struct sum_cells sum_headings(bool two_sides, const char *name);

/* "lock", or "lock 80%" if there is more to it. */
const char *sum_state(const struct breakdown *breakdown, const struct sum *sum);
