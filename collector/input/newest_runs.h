/* Finds the run directories that were written to last. */
#pragma once

#include <glib.h>

/* A new array of the names of those in `directory`, oldest first: at most the `most` newest. */
GPtrArray *newest_runs(const char *directory, unsigned most);
