/* The source files that a profile names, as they are on this machine now. */
#pragma once

#include <glib.h>

struct source_text {
    const char *path; /* where it was found */
    double modified;  /* Unix time */
    char **lines;
    unsigned line_count;
};

/* Tries ever shorter endings of `file` under each of `directories`, and then `file` itself.
 * NULL if there is no such text file. */
struct source_text *source_text_find(const char *file, const GPtrArray *directories);
void source_text_destroy(struct source_text *text);

/* Line `number`, from 1, as a name with its tabs expanded. NULL past the end, or for no text. */
const char *source_text_line(const struct source_text *text, unsigned number);
