/* Call paths in the dump: those of samples, and, as cheaply as can be, those of wrapped calls.
 *
 * A frequent call is not walked every time. It takes the path last found for the same return
 * address and stack depth, and is walked again at random, often enough to keep the shares right. */
#pragma once

#include "base/throttle.h"
#include "dump/totals.h"
#include "state/local.h"
#include "unwind/walk.h"

enum {
    PATH_CACHE_BITS = 6
};

enum walk_policy {
    WALK_SPARINGLY, /* and less often still once the path has proved steady */
    WALK_OFTEN,     /* so that moderate counts stay exact */
    WALK_ALWAYS,
};

/* What a thread knows of the calls from one return address and stack depth. */
struct cached_path {
    struct caller caller;
    dump_ref path;
    uint32_t calls_to_skip;
    dump_ref site, final_site; /* those last used, as a timed call began and as it ended */
    uint16_t walks, walks_alike;
    enum walk_policy policy;
    struct throttle throttle;
};

/* One thread's. All but `bounds` and `random` begins as zeros for each dump. */
struct paths {
    struct stack_bounds bounds;
    uint64_t random;
    struct cached_path cache[1 << PATH_CACHE_BITS];
    struct walk walk;
    /* The latest path, root first. The next mostly begins alike, and needs no look-ups so far. */
    unsigned latest_depth;
    struct {
        uint64_t place;
        dump_ref frame;
    } latest[DUMP_MAX_FRAMES + 1];
};

/* The path of the latest walk; only its innermost frames, or 0, if the dump is nearly full. */
dump_ref paths_store(struct paths *paths, enum priority priority);

/* The innermost frames of a path. */
dump_ref paths_shorten(dump_ref path);

/* The calling thread's path. */
dump_ref paths_walk(struct paths *paths);

/* For a call that took `ns` and was not walked: its path if it is worth a walk, or 0. */
dump_ref paths_walk_if_long(struct paths *paths, struct cached_path *cached, uint64_t ns);

/* The entry for a wrapped call, with its `path` set. Sets `*walked` if that is this very call's. */
struct cached_path *paths_look_up(struct paths *paths, struct caller caller,
                                  enum walk_policy policy, bool *walked);
