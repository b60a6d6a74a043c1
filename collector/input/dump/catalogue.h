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

/* The runs, oldest first; never empty. A directory with no dumps of its own stands for those
 * below it. A dump that cannot be read is a warning, unless it is newer or there is no other. */
GPtrArray *catalogue_list(const char *path, GPtrArray *warnings, GError **error);

static inline const struct listed_dump *listed_run_first(const struct listed_run *run)
{
    return run->dumps->pdata[0];
}
