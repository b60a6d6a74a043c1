/* One process that is being watched. Its live dump lists its threads, and shows which of them are
 * in a timed call, and so need no look. */
#pragma once

#include "watch/thread_watch.h"

struct target {
    char *path;
    const volatile struct dump_header *dump; /* mapped */
    size_t mapped_bytes;
    dump_ref scanned; /* its records are known up to here */
    GPtrArray *threads;
    struct watched_process process;
    uint64_t next_try_ns;
    unsigned failures;
    int error; /* the errno for which it cannot be watched, once that is sure */
};

/* NULL if the process has ended, or with `*is_early` set if it has not begun to record. */
struct target *target_open(const char *path, struct watch_file *file, bool *is_early);

void target_close(struct target *target, struct tick tick);

/* Returns false when there is no more to see of it. */
bool target_sample(struct target *target, struct tick tick);

/* The same, for a process that died with nothing in its dump to show it. This is not free. */
bool target_exists(const struct target *target);
