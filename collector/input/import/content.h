/* The bytes of a file to import, with gzip undone and UTF-16 turned into UTF-8. */
#pragma once

#include "base/error.h"

/* `path` may be a pipe, or "-" for standard input. An empty file is an error. */
GBytes *content_read(const char *path, GError **error);

/* The same for bytes already in memory. `path` is for messages. */
GBytes *content_decode(GBytes *raw, const char *path, GError **error);

bool content_is_text(GBytes *content);

/* If the content is of a known kind that cannot be imported, says so, and how to convert it. */
bool content_check_kind(GBytes *content, const char *path, GError **error);
