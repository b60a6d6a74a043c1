/* A report as sections of paragraphs and tables. It holds all that a report says, and render/ only
 * lays it out. Every string in it is plain text, and a name (base/name.h). */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A style only repeats what the words or signs already say. */
enum style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_BETTER,
    STYLE_WORSE,
    STYLE_CAUTION,
};

struct span {
    const char *text;
    enum style style;
};

enum block_kind {
    BLOCK_OUTCOME, /* its spans are a metric, its figures and perhaps their change */
    BLOCK_VERDICT, /* a verdict and the evidence */
    BLOCK_HEADLINE,
    BLOCK_PARAGRAPH,
    BLOCK_WARNING,
    BLOCK_NOTE, /* it belongs to the table beside it */
    BLOCK_TABLE,
};

struct table_row {
    GArray *cells;        /* struct span, one for each column */
    GPtrArray *notes;     /* text that runs across the columns, under the row */
    double bar;           /* how full the bar is, from 0 to 1 */
    const char *function; /* the frame that the row is about, or NULL */
    bool is_heading;
};

struct block {
    enum block_kind kind;
    GArray *spans;
    const char *columns;
    GPtrArray *rows;
};

struct section {
    const char *id;               /* the page draws charts for some */
    const char *title, *subtitle; /* the first screen's sections have neither */
    bool is_essential;            /* a summary for a pull request keeps it */
    GPtrArray *blocks;
};

/* A document is a GPtrArray of sections. Those without blocks are not shown. */
GPtrArray *document_create(void);
struct section *document_add_section(GPtrArray *document, const char *id, const char *title,
                                     const char *subtitle);

struct block *section_add_block(struct section *section, enum block_kind kind);

/* Adds a block of one plain span. */
struct block *section_add(struct section *section, enum block_kind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The same, unless `text` is NULL. */
void section_add_text(struct section *section, enum block_kind kind, const char *text);

/* Adds a block that opens with a styled label, such as "Limit:". */
void section_add_labelled(struct section *section, enum block_kind kind, enum style style,
                          const char *label, const char *text);

/* Adds each `struct warning` from `first` up to `end`. */
void section_add_warnings(struct section *section, const GPtrArray *warnings, unsigned first,
                          unsigned end);

/* Returns the block. A NULL text adds nothing. */
struct block *block_append(struct block *block, enum style style, const char *text);

/* A new array of its spans as running text: an outcome or a verdict gains its punctuation. */
GArray *block_as_sentence(const struct block *block);

/* A letter for each column: `l` aligns left and `r` right, `n` is a name and `t` text, both of
 * which may be shortened, `s` a state, and `b` the row's bar. Empty columns are not shown. */
struct block *section_add_table(struct section *section, const char *columns);

/* NULL and missing cells are empty. */
#define table_add_row(table, ...) table_add_cells(table, false, TABLE_CELLS(__VA_ARGS__))
#define table_add_heading(table, ...) table_add_cells(table, true, TABLE_CELLS(__VA_ARGS__))
#define TABLE_CELLS(...)                                                                           \
    (const char *const[]){__VA_ARGS__}, sizeof(const char *const[]){__VA_ARGS__} / sizeof(char *)
struct table_row *table_add_cells(struct block *table, bool is_heading, const char *const *cells,
                                  size_t count);

struct span *row_cell(const struct table_row *row, unsigned column);

/* A NULL or empty note is left out. */
void row_add_note(struct table_row *row, const char *text);
