/* Text measured in a terminal's columns. Results are interned, so there is nothing to free. */
#pragma once

unsigned text_width(const char *text);

/* Text cut to `columns`, by losing its middle. */
const char *text_cut(const char *name, unsigned columns);

/* A name cut to `columns`. It loses its template arguments first, then its outer namespaces or
 * directories, and last its middle. */
const char *text_shorten(const char *name, unsigned columns);

/* A bar that fills `share` of `columns`, in eighths of a column. */
const char *text_bar(double share, unsigned columns);

/* A word as it would be typed for a shell, on one line. */
const char *text_for_shell(const char *word);
