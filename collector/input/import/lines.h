/* Reads UTF-8 line by line, with any line ending, and counts the lines that were not understood. */
#pragma once

#include "base/error.h"
#include "model/warning.h"

typedef struct lines Lines;

struct lines {
    const char *path;
    const char *next, *end;
    GString *line;
    size_t number; /* of the current line, from 1 */
    bool too_long; /* reading stopped at a line past the limit */

    size_t skipped, first_skipped, first_not_utf8;
    const char *first_skipped_text;
};

/* `content` must outlive `lines`. */
void lines_init(struct lines *lines, GBytes *content, const char *path);
void lines_deinit(struct lines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lines, lines_deinit)

/* The next line, without trailing space, or NULL at the end. The caller may change it. */
char *lines_next(struct lines *lines);

/* Notes that the current line was not understood. */
void lines_skip(struct lines *lines);

/* Sets an error that begins with the file and the line. */
bool lines_fail(const struct lines *lines, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Warns of skipped lines, and fails if they outnumber the `understood` ones: then the file is
 * something else. */
bool lines_finish(const struct lines *lines, size_t understood, GPtrArray *warnings,
                  GError **error);
