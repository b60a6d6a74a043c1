/* Finds thin wrappers, such as Mutex::Lock or xmalloc, by what they do and never by their names.
 * One spends nearly all of its time in a wrapped call or in another wrapper, has several callers,
 * and does not both take a lock and release it. */
#pragma once

#include <glib.h>

/* Sets `wrapper` in the frames of these runs' sites. */
void wrappers_mark(const GPtrArray *runs);
