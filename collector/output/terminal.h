/* Text for a terminal: 100 columns of UTF-8, coloured only where a person is looking.
 * Strings returned are interned, so there is nothing to free. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

enum {
    TERMINAL_COLUMNS = 100
};

struct terminal {
    FILE *out;
    bool colour;
    bool unwrapped; /* a paragraph is one line, for a medium that breaks lines itself */
};

/* Colour only underlines what the words or signs already say. */
enum style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_BETTER,
    STYLE_WORSE,
    STYLE_CAUTION,
};

/* Colour is on if `out` is a terminal that is not dumb, and NO_COLOR is unset or empty. */
struct terminal terminal_open(FILE *out);

const char *terminal_styled(const struct terminal *terminal, enum style style, const char *text);

/* Prints a paragraph, broken at spaces. Lines after the first are indented by `hang`. */
void terminal_paragraph(const struct terminal *terminal, unsigned hang, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Prints an empty line, then the title in bold. */
void terminal_heading(const struct terminal *terminal, const char *title);

void terminal_blank_line(const struct terminal *terminal);

/* Prints each `struct warning` as a paragraph. */
void terminal_warnings(const struct terminal *terminal, const GPtrArray *warnings);

/* The columns that text takes up. Styles take none. */
unsigned text_width(const char *text);

/* A name cut to `columns`. It loses its template arguments first, then its outer namespaces or
 * directories, and last its middle. */
const char *text_shorten(const char *name, unsigned columns);

/* A bar that fills `share` of `columns`, in eighths of a column. */
const char *text_bar(double share, unsigned columns);
