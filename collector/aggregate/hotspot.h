/* A hotspot is what a reader thinks of as one place: a function's time in one state, over all its
 * call paths, threads, files and holders. This groups an aggregate's entries so, and describes a
 * group by what most of it has in common. */
#pragma once

#include "aggregate/aggregate.h"
#include "base/share.h"

/* One of the callers, files or the like that make up a hotspot, and its share of it. */
struct part {
    const char *name;
    double share;
};

enum aspect {
    ASPECT_CALLER, /* only where the function alone does not say whose time this is */
    ASPECT_FUNCTION,
    ASPECT_CALL,
    ASPECT_FILE,
    ASPECT_LOCK, /* or the condition, semaphore or futex */
    ASPECT_PEER, /* the holder or waker, past any thin wrapper */
    ASPECT_REASON,
    ASPECT_POOL,
    ASPECT_INSIDE,       /* the runtime's function at the very end of the path */
    ASPECT_LIBRARY_CALL, /* the one by which the path entered the runtime */
    ASPECT_COUNT
};

struct hotspot {
    const struct entry *main; /* the heaviest on the call path that counts for most */
    const struct stack *stack;
    const char *function;
    enum state state;
    const char *unit; /* of its weights */
    bool is_unnamed;  /* `function` is stripped code */
    bool says_little; /* it is that or a thin wrapper, so its callers say whose time this is */
    GPtrArray *entries;
    struct amount amount[SIDE_COUNT];
    double change;           /* B's weight less A's */
    double threads;          /* how many were here at a time, on the heavier side */
    double quoted_units;     /* calls are best quoted for this many of the basis's units */
    enum basis quoted_basis; /* BASIS_PER_RUN if that many make one run */
    const char *under;       /* the caller that both the time and the change lie under, if named */
    const char *other_file;  /* the lighter side's main file, if the heavier has no such file */
    GArray *parts[ASPECT_COUNT]; /* struct part, largest first */
};

/* A new array of groups, each an array of entries. Those with equal keys share a group, in the
 * order first met, and those whose key is NULL are left out. */
typedef const void *entry_key(const struct entry *entry, const void *data);
GPtrArray *entries_group(const GPtrArray *entries, entry_key *key_of, const void *data);

/* The same, with a group for each hotspot. */
GPtrArray *entries_group_by_hotspot(const GPtrArray *entries);

/* The function `level` callers up from an entry's own, counting neither thin wrappers nor code
 * without a name. Level 0 is the nearest such caller. NULL past the root. */
const char *entry_caller(const struct entry *entry, unsigned level);

/* Describes entries, which it keeps a reference to, as the time in and under `function`. */
void hotspot_init(struct hotspot *hotspot, const struct aggregate *aggregate, GPtrArray *entries,
                  const char *function);
void hotspot_deinit(struct hotspot *hotspot);

/* Names the hotspot's callers at this level of entry_caller(). */
void hotspot_name_callers(struct hotspot *hotspot, unsigned level);

/* The largest part of an aspect, if it has at least this share; else NULL. */
const char *hotspot_main_part(const struct hotspot *hotspot, enum aspect aspect, double share);

/* A new array of the largest hotspots that pass a test, which may be NULL, heaviest first. */
GPtrArray *hotspots_largest(const struct aggregate *aggregate,
                            bool (*wanted)(const GPtrArray *entries), unsigned most);
