/* The cells that show a breakdown's figure: a weight and its share for one profile; before, after
 * and the change for two. */
#pragma once

#include "analysis/breakdown.h"
#include "output/terminal.h"

/* Spreads the cells over a table's row. Their columns are FIGURE_COLUMNS. */
#define FIGURE_CELLS(cells) (cells).first, (cells).second, (cells).change
#define FIGURE_COLUMNS "rrr"

struct figure_cells {
    const char *first, *second, *change;
};

/* Empty if the figure is nothing. */
struct figure_cells figure_cells(const struct breakdown *breakdown, const struct figure *figure,
                                 const struct terminal *terminal);

/* Without a change, for a figure that belongs to one of two sides. */
struct figure_cells figure_cells_of_side(const struct breakdown *breakdown,
                                         const struct figure *figure, enum side side);

/* `name` is "self" or "total". */
struct figure_cells figure_headings(bool two_sides, const char *name);

/* "lock", or "lock 80%" if there is more to it. */
const char *figure_state(const struct breakdown *breakdown, const struct figure *figure);
