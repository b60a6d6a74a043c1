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
    PATH_CACHE_BITS = 7,
    PATHS_RECENT_BITS = 6,
};

/* Each says how often a call is walked once it has been walked a few hundred times. */
enum walk_policy {
    WALK_BY_TIME_SPENT, /* in proportion to the time in it, so all together cost little */
    WALK_BY_CLOCK,      /* for a call that is not timed */
    WALK_OFTEN,         /* even if its path is steady, so that moderate counts stay exact */
    WALK_ALWAYS,
};

/* What a thread knows of the calls from one return address and stack depth. */
struct cached_path {
    struct caller caller;
    dump_ref path;
    uint16_t calls_to_skip, period;
    uint64_t pace_ns;   /* the time spent since the last walk, or the clock then: by the policy */
    uint32_t last_used; /* by the thread's count of walks */
    uint16_t walks;
    uint8_t walks_alike;
    uint8_t policy;

    /* For record/timed_calls.h. */
    dump_ref site, final_site; /* those last used, as a call began and as it ended */
    uint64_t descriptor;       /* its fingerprint, for `site` */
    uint32_t request;          /* for `site`; 0 if that must not be reused without a check */
} __attribute__((aligned(64)));

/* One thread's. All but `bounds` and `random` begins as zeros for each dump. */
struct paths {
    struct stack_bounds bounds;
    uint64_t random;
    uint32_t walk_count;
    struct cached_path cache[1 << PATH_CACHE_BITS];
    struct {
        uint64_t hash; /* of all the places in a walk */
        dump_ref path;
    } recent[1 << PATHS_RECENT_BITS];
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

/* No shorter call is walked for its length. */
#define PATHS_LONG_CALL_NS (200 * MICROSECOND)

/* For a call that took `ns` and was not walked: its path if it is worth a walk, or 0. */
dump_ref paths_walk_if_long(struct paths *paths, struct cached_path *cached, uint64_t ns);

static inline struct cached_path *paths_cache_set(struct paths *paths, struct caller caller)
{
    return &paths
                ->cache[2 * hash_index(caller.address + (caller.frame << 20), PATH_CACHE_BITS - 1)];
}

static inline bool cached_path_is_for(const struct cached_path *cached, struct caller caller)
{
    return cached->caller.address == caller.address && cached->caller.frame == caller.frame;
}

/* The entry for a wrapped call, if that may go without a walk; or NULL. A call that does is to
 * count `calls_to_skip` down. */
ALWAYS_INLINE struct cached_path *paths_find_cached(struct paths *paths, struct caller caller)
{
    struct cached_path *cached = paths_cache_set(paths, caller);
    if (!cached_path_is_for(cached, caller) && UNLIKELY(!cached_path_is_for(++cached, caller)))
        return NULL;
    return LIKELY(cached->calls_to_skip) ? cached : NULL;
}

/* The entry for a wrapped call, with its `path` set. Sets `*walked` if that is this very call's. */
struct cached_path *paths_look_up(struct paths *paths, struct caller caller,
                                  enum walk_policy policy, bool *walked);
