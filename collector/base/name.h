/* Every string in the model is a name: valid UTF-8, free of control characters, interned for the
 * life of the process. So names are compared with ==, never freed, and safe to print. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* NULL stays NULL. Invalid bytes and control characters become U+FFFD. */
const char *name_intern(const char *text);
const char *name_intern_length(const char *text, size_t length);
const char *name_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Interned as it is, so not always safe to print: for paths to open, and for styled text. */
const char *name_intern_raw(const char *text);

/* "WHAT in FUNCTION", such as "fsync in commit". name_split() gives the parts of such a name, and
 * returns false for any other, however it is spelt. */
const char *name_within(const char *what, const char *function);
bool name_split(const char *name, const char **what, const char **function);
bool name_is_within(const char *name);

/* A cleaned copy that is not interned, for messages. Newlines are kept. */
char *name_clean_message(const char *text);

/* The candidate that `word` is most likely a slip for, or NULL. `candidates` ends with NULL. */
const char *name_suggest(const char *word, const char *const *candidates);
