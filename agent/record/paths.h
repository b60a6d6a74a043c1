/* Call paths in the dump: those of samples, and, as cheaply as can be, those of wrapped calls.
 *
 * A frequent call is not walked every time. It takes the path last found for the same return
 * address and stack depth, and is walked again at random, often enough to keep the shares right. */
#pragma once

#include "base/pace.h"
#include "dump/totals.h"
#include "record/local.h"
#include "unwind/walk.h"

enum {
    PATHS_MEMO_BITS = 6
};

/* How much a call's own path matters. */
enum path_care {
    CARE_USUAL,
    CARE_CLOSE, /* never taken for steady, so that moderate counts stay exact */
    CARE_EVERY_CALL,
};

struct path_memo {
    struct caller caller;
    dump_ref path;
    uint32_t calls_to_skip;
    uint16_t walks, walks_alike;
    enum path_care care;
    struct dump_calls *site, *final_site; /* those last used, as a call began and as it ended */
    struct pace pace;
};

struct paths_state {
    struct walk walk;
    /* The latest path, root first. The next mostly begins alike, and needs no look-ups so far. */
    unsigned latest_depth;
    struct {
        uint64_t place;
        dump_ref frame;
    } latest[DUMP_MAX_FRAMES + 1];
    struct path_memo memos[1 << PATHS_MEMO_BITS];
};

/* The path of the latest walk; 0 if the dump has no room for it. */
dump_ref paths_store(struct paths_state *paths, enum need need);

/* The innermost frames of a path only, for a dump that is nearly full. */
dump_ref paths_store_short(struct paths_state *paths);
dump_ref paths_shorten(dump_ref path);

/* The calling thread's path. */
dump_ref paths_walk(struct thread *thread);

/* For a call that took `ns` without a walk: its path if that is long enough to be worth one, or 0.
 */
dump_ref paths_walk_if_long(struct thread *thread, struct path_memo *memo, uint64_t ns);

/* The memo for a wrapped call, with its `path` set. Sets `*walked` if that is this very call's. */
struct path_memo *paths_recall(struct thread *thread, struct caller caller, enum path_care care,
                               bool *walked);
