/* Downloads from the debuginfod servers in DEBUGINFOD_URLS, into elfutils' own cache. Without that
 * variable nothing is loaded, and no network is used. */
#pragma once

enum fetched_kind {
    FETCH_DEBUG_FILE,
    FETCH_MODULE,
    FETCHED_KIND_COUNT
};

/* The file's path, to be freed; or NULL. `name` is shown with the progress. */
char *fetch_file(enum fetched_kind kind, const char *build_id, const char *name);

/* Why no more is being fetched, or NULL. That a server lacks a file is no failure. */
const char *fetch_failure(void);
