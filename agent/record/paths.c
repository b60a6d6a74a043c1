#include "record/paths.h"

#include "base/os.h"
#include "record/thread.h"

enum {
    SHORT_PATH_FRAMES = 6,
    WALKS_BEFORE_SKIPPING = 256,
    LONGEST_WALK_PERIOD = 4096,
};

/* A walk with cold caches takes some microseconds, so a call that has long had one path is walked
 * far less often. */
enum {
    WALKS_TO_BE_STEADY = 64
};

struct effort {
    uint64_t walk_interval_ns, long_call_ns;
};

static struct effort effort_for(const struct path_memo *memo)
{
    if (memo->care == CARE_USUAL && memo->walks_alike >= WALKS_TO_BE_STEADY)
        return (struct effort){20 * MILLISECOND, 2 * MILLISECOND};
    return (struct effort){500 * MICROSECOND, 200 * MICROSECOND};
}

dump_ref paths_store(struct paths_state *paths, enum need need)
{
    const struct walk *walk = &paths->walk;
    unsigned depth = walk->count + !walk->reached_root;
    dump_ref frame = 0;
    for (unsigned level = 0; level < depth; level++) {
        unsigned index = depth - 1 - level;
        uint64_t place = index < walk->count ? walk->places[index] : DUMP_PLACE_UNKNOWN;
        if (level >= paths->latest_depth || paths->latest[level].place != place) {
            paths->latest_depth = level;
            if (!(paths->latest[level].frame = totals_frame(frame, place, need)))
                return 0;
            paths->latest[level].place = place;
            paths->latest_depth = level + 1;
        }
        frame = paths->latest[level].frame;
    }
    return frame;
}

static dump_ref store_short(const uint64_t *places, unsigned count)
{
    dump_ref frame = totals_frame(0, DUMP_PLACE_UNKNOWN, NEED_SUMMARY);
    while (frame && count > 0)
        frame = totals_frame(frame, places[--count], NEED_SUMMARY);
    return frame;
}

dump_ref paths_store_short(struct paths_state *paths)
{
    return store_short(paths->walk.places, (unsigned)smaller(paths->walk.count, SHORT_PATH_FRAMES));
}

dump_ref paths_shorten(dump_ref path)
{
    uint64_t places[SHORT_PATH_FRAMES];
    unsigned count = 0;
    dump_ref rest = path;
    for (; rest && count < SHORT_PATH_FRAMES; count++) {
        const struct dump_frame *frame = dump_at(rest);
        places[count] = frame->place;
        rest = frame->caller;
    }
    return rest ? store_short(places, count) : path;
}

dump_ref paths_walk(struct thread *thread)
{
    walk_from_here(&thread->paths.walk, thread->bounds);
    return paths_store(&thread->paths, NEED_CALL_DETAIL) ?: paths_store_short(&thread->paths);
}

static dump_ref walk_for(struct thread *thread, struct path_memo *memo)
{
    dump_ref path = paths_walk(thread);
    memo->walks_alike =
        path == memo->path ? (uint16_t)smaller(memo->walks_alike + 1, UINT16_MAX) : 0;
    return path;
}

dump_ref paths_walk_if_long(struct thread *thread, struct path_memo *memo, uint64_t ns)
{
    return ns >= effort_for(memo).long_call_ns ? walk_for(thread, memo) : 0;
}

static bool is_for(const struct path_memo *memo, struct caller caller)
{
    return memo->caller.address == caller.address && memo->caller.frame == caller.frame;
}

struct path_memo *paths_recall(struct thread *thread, struct caller caller, enum path_care care,
                               bool *walked)
{
    size_t index = hash_index(caller.address + (caller.frame << 20), PATHS_MEMO_BITS);
    struct path_memo *memo = &thread->paths.memos[index], *twin = &thread->paths.memos[index ^ 1];
    if (!is_for(memo, caller)) {
        if (is_for(twin, caller) || twin->pace.last_ns < memo->pace.last_ns)
            memo = twin;
        if (!is_for(memo, caller))
            *memo = (struct path_memo){.caller = caller, .care = care};
    }
    *walked = care == CARE_EVERY_CALL || memo->calls_to_skip == 0;
    if (!*walked) {
        memo->calls_to_skip--;
        return memo;
    }

    memo->path = walk_for(thread, memo);
    *walked = !thread->paths.walk.was_cut_short;
    uint32_t longest_period = memo->walks < WALKS_BEFORE_SKIPPING ? 1 : LONGEST_WALK_PERIOD;
    memo->walks += memo->walks < WALKS_BEFORE_SKIPPING;
    uint32_t gap = pace_next_gap(&memo->pace, &thread->random, os_now(),
                                 effort_for(memo).walk_interval_ns, longest_period);
    memo->calls_to_skip = *walked ? gap : 0;
    return memo;
}
