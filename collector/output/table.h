/* Aligned columns that fit the terminal.
 *
 *     g_autoptr(Table) table = table_create("nr");
 *     table_add_heading(table, "function", "time");
 *     table_add_row(table, site->function, format_duration(site->seconds));
 *     table_print(table, terminal); */
#pragma once

#include "output/terminal.h"

typedef struct table Table;

/* A letter for each column: `l` to align left, `r` to align right, and `n` for unstyled names,
 * which align left and are shortened if the table is too wide. Empty columns are left out. */
struct table *table_create(const char *columns);
void table_destroy(struct table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_destroy)

/* Cells are copied. NULL and missing cells are empty. */
#define table_add_row(table, ...) table_add_cells(table, STYLE_PLAIN, TABLE_CELLS(__VA_ARGS__))
#define table_add_heading(table, ...) table_add_cells(table, STYLE_FAINT, TABLE_CELLS(__VA_ARGS__))
#define TABLE_CELLS(...)                                                                           \
    (const char *const[]){__VA_ARGS__}, sizeof(const char *const[]){__VA_ARGS__} / sizeof(char *)
void table_add_cells(struct table *table, enum style style, const char *const *cells, size_t count);

/* Text under the last row, indented, that runs across the columns. A long one is broken
 * between its clauses, at "; ". An empty one is left out. */
void table_add_note(struct table *table, const char *text);

void table_print(const struct table *table, const struct terminal *terminal);
