#include "output/table.h"

#include "base/each.h"

#include <string.h>

enum {
    GAP = 2,
    NOTE_INDENT = 6,
    SHORTEST_NAME = 16,
};

struct table {
    char *columns;
    size_t column_count;
    GPtrArray *rows;
};

/* Has cells, or else is a note. */
struct row {
    enum style style;
    char **cells;
    char *note;
};

static void row_destroy(void *data)
{
    struct row *row = data;
    g_strfreev(row->cells);
    g_free(row->note);
    g_free(row);
}

struct table *table_create(const char *columns)
{
    struct table table = {g_strdup(columns), strlen(columns),
                          g_ptr_array_new_with_free_func(row_destroy)};
    return g_memdup2(&table, sizeof table);
}

void table_destroy(struct table *table)
{
    g_free(table->columns);
    g_ptr_array_unref(table->rows);
    g_free(table);
}

void table_add_cells(struct table *table, enum style style, const char *const *cells, size_t count)
{
    struct row row = {.style = style, .cells = g_new0(char *, table->column_count + 1)};
    for (size_t i = 0; i < table->column_count; i++)
        row.cells[i] = g_strdup(i < count && cells[i] ? cells[i] : "");
    g_ptr_array_add(table->rows, g_memdup2(&row, sizeof row));
}

static void add_note_line(struct table *table, GString *line)
{
    struct row row = {.note = g_strdup(line->str)};
    g_ptr_array_add(table->rows, g_memdup2(&row, sizeof row));
    g_string_truncate(line, 0);
}

void table_add_note(struct table *table, const char *text)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_auto(GStrv) clauses = g_strsplit(text, "; ", -1);
    for (char **clause = clauses; *clause; clause++) {
        unsigned width = NOTE_INDENT + text_width(line->str) + strlen("; ") + text_width(*clause);
        if (line->len && width > TERMINAL_COLUMNS)
            add_note_line(table, line);
        g_string_append_printf(line, "%s%s", line->len ? "; " : "", *clause);
    }
    if (line->len)
        add_note_line(table, line);
}

/* Takes a column at a time from the widest names, until the table fits or none can spare one. */
static void narrow_to_fit(const struct table *table, unsigned *widths)
{
    unsigned total = 0;
    for (size_t i = 0; i < table->column_count; i++)
        total += widths[i] ? GAP + widths[i] : 0;
    for (; total > TERMINAL_COLUMNS; total--) {
        unsigned *widest = NULL;
        for (size_t i = 0; i < table->column_count; i++)
            if (table->columns[i] == 'n' && widths[i] > (widest ? *widest : SHORTEST_NAME))
                widest = &widths[i];
        if (!widest)
            return;
        --*widest;
    }
}

static void print_cells(const struct table *table, const struct row *row, const unsigned *widths,
                        const struct terminal *terminal)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; i < table->column_count; i++) {
        if (!widths[i])
            continue;
        const char *cell = row->cells[i];
        if (text_width(cell) > widths[i])
            cell = text_shorten(cell, widths[i]);
        int padding = (int)(widths[i] - text_width(cell));
        int before = table->columns[i] == 'r' ? padding : 0;
        g_string_append_printf(line, "%*s%s%*s", GAP + before, "", cell, padding - before, "");
    }
    const char *text = g_strchomp(line->str);
    fprintf(terminal->out, "%s\n", row->style ? terminal_styled(terminal, row->style, text) : text);
}

void table_print(const struct table *table, const struct terminal *terminal)
{
    g_autofree unsigned *widths = g_new0(unsigned, table->column_count);
    FOR_EACH (struct row, row, table->rows)
        for (size_t i = 0; row->cells && i < table->column_count; i++)
            widths[i] = MAX(widths[i], text_width(row->cells[i]));
    narrow_to_fit(table, widths);
    FOR_EACH (struct row, row, table->rows) {
        if (row->cells)
            print_cells(table, row, widths, terminal);
        else
            terminal_paragraph(terminal, NOTE_INDENT, "%*s%s", NOTE_INDENT, "", row->note);
    }
}
