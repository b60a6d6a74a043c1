/* Finds the dumps at a path, and sorts them into runs. */
#pragma once

#include "input/dump/dump_file.h"

struct listed_dump {
    char *path;
    struct dump_header header;
};

struct listed_run {
    uint64_t id;
    char *directory;
    GPtrArray *dumps; /* struct listed_dump, oldest first */
    bool is_partial;  /* only one dump was asked for */
};

/* One run or ALL_RUNS, oldest first; never empty. A directory with no dumps of its own stands for
 * those below it. A dump that cannot be read is a warning, unless it is newer or there is no other.
 */
GPtrArray *catalogue_list(const char *path, uint64_t run_id, GPtrArray *warnings, GError **error);

/* A new array of the paths of a directory's own dumps: those of one run, or of ALL_RUNS. */
GPtrArray *catalogue_dump_paths(const char *directory, uint64_t run_id);
#define ALL_RUNS 0

static inline const struct listed_dump *listed_run_first(const struct listed_run *run)
{
    return run->dumps->pdata[0];
}
