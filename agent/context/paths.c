#include "context/paths.h"

#include "base/clock.h"

enum {
    SHORT_PATH_FRAMES = 6,
    WALKS_BEFORE_SKIPPING = 256,
    MAX_WALK_PERIOD = 4096,
};

/* A walk with cold caches takes some microseconds, so a call that has long had one path is walked
 * far less often. */
enum {
    WALKS_TO_BE_STEADY = 64
};

struct walk_rate {
    uint64_t walk_interval_ns, long_call_ns;
};

static struct walk_rate walk_rate_of(const struct cached_path *cached)
{
    if (cached->policy == WALK_SPARINGLY && cached->walks_alike >= WALKS_TO_BE_STEADY)
        return (struct walk_rate){20 * MILLISECOND, 2 * MILLISECOND};
    return (struct walk_rate){500 * MICROSECOND, 200 * MICROSECOND};
}

static dump_ref store_whole(struct paths *paths, enum priority priority)
{
    const struct walk *walk = &paths->walk;
    unsigned depth = walk->count + !walk->reached_root;
    dump_ref frame = 0;
    for (unsigned level = 0; level < depth; level++) {
        unsigned index = depth - 1 - level;
        uint64_t place = index < walk->count ? walk->places[index] : DUMP_PLACE_UNKNOWN;
        if (level >= paths->latest_depth || paths->latest[level].place != place) {
            paths->latest_depth = level;
            if (!(paths->latest[level].frame = totals_frame(frame, place, priority)))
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
    dump_ref frame = totals_frame(0, DUMP_PLACE_UNKNOWN, PRIORITY_SUMMARY);
    while (frame && count > 0)
        frame = totals_frame(frame, places[--count], PRIORITY_SUMMARY);
    return frame;
}

dump_ref paths_store(struct paths *paths, enum priority priority)
{
    return store_whole(paths, priority)
               ?: store_short(paths->walk.places,
                              (unsigned)min(paths->walk.count, SHORT_PATH_FRAMES));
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

dump_ref paths_walk(struct paths *paths)
{
    walk_from_here(&paths->walk, paths->bounds);
    return paths_store(paths, PRIORITY_CALL_DETAIL);
}

static dump_ref walk_for(struct paths *paths, struct cached_path *cached)
{
    dump_ref path = paths_walk(paths);
    cached->walks_alike =
        path == cached->path ? (uint16_t)min(cached->walks_alike + 1, UINT16_MAX) : 0;
    return path;
}

dump_ref paths_walk_if_long(struct paths *paths, struct cached_path *cached, uint64_t ns)
{
    return ns >= walk_rate_of(cached).long_call_ns ? walk_for(paths, cached) : 0;
}

static bool is_for(const struct cached_path *cached, struct caller caller)
{
    return cached->caller.address == caller.address && cached->caller.frame == caller.frame;
}

struct cached_path *paths_look_up(struct paths *paths, struct caller caller,
                                  enum walk_policy policy, bool *walked)
{
    size_t index = hash_index(caller.address + (caller.frame << 20), PATH_CACHE_BITS);
    struct cached_path *cached = &paths->cache[index], *other_way = &paths->cache[index ^ 1];
    if (!is_for(cached, caller)) {
        if (is_for(other_way, caller) || other_way->throttle.last_ns < cached->throttle.last_ns)
            cached = other_way;
        if (!is_for(cached, caller))
            *cached = (struct cached_path){.caller = caller, .policy = policy};
    }
    *walked = policy == WALK_ALWAYS || cached->calls_to_skip == 0;
    if (!*walked) {
        cached->calls_to_skip--;
        return cached;
    }

    cached->path = walk_for(paths, cached);
    *walked = !paths->walk.was_cut_short;
    uint32_t max_period = cached->walks < WALKS_BEFORE_SKIPPING ? 1 : MAX_WALK_PERIOD;
    cached->walks += cached->walks < WALKS_BEFORE_SKIPPING;
    uint32_t gap = throttle_next_gap(&cached->throttle, &paths->random, clock_now(),
                                     walk_rate_of(cached).walk_interval_ns, max_period);
    cached->calls_to_skip = *walked ? gap : 0;
    return cached;
}
