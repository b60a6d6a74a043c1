#include "context/paths.h"

#include "base/clock.h"
#include "base/hash.h"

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
    uint64_t interval_ns;
    uint64_t long_call_ns; /* a call this long is walked anyway */
};

static struct walk_rate walk_rate_of(const struct cached_path *cached)
{
    if (cached->policy != WALK_OFTEN && cached->walks_alike >= WALKS_TO_BE_STEADY)
        return (struct walk_rate){20 * MILLISECOND, 2 * MILLISECOND};
    return (struct walk_rate){
        cached->policy == WALK_BY_TIME_SPENT ? MILLISECOND : 500 * MICROSECOND, PATHS_LONG_CALL_NS};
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
    const struct walk *walk = &paths->walk;
    uint64_t hash =
        XXH3_64bits(walk->places, walk->count * sizeof *walk->places) + walk->reached_root;
    size_t index = hash % LENGTH(paths->recent);
    if (paths->recent[index].hash != hash) {
        paths->recent[index].path = paths_store(paths, PRIORITY_CALL_DETAIL);
        paths->recent[index].hash = hash;
    }
    return paths->recent[index].path;
}

static dump_ref walk_for(struct paths *paths, struct cached_path *cached)
{
    dump_ref path = paths_walk(paths);
    cached->walks_alike =
        path == cached->path ? (uint8_t)min(cached->walks_alike + 1, UINT8_MAX) : 0;
    return path;
}

dump_ref paths_walk_if_long(struct paths *paths, struct cached_path *cached, uint64_t ns)
{
    return ns >= walk_rate_of(cached).long_call_ns ? walk_for(paths, cached) : 0;
}

static struct cached_path *find_or_evict(struct paths *paths, struct caller caller)
{
    struct cached_path *set = paths_cache_set(paths, caller);
    for (struct cached_path *cached = set; cached < set + 2; cached++)
        if (cached_path_is_for(cached, caller))
            return cached;
    /* One that is skipping calls is busy, however long ago it was walked. */
    bool evicts_second = !set[0].calls_to_skip == !set[1].calls_to_skip
                             ? set[1].last_used < set[0].last_used
                             : !set[1].calls_to_skip;
    set[evicts_second] = (struct cached_path){.caller = caller};
    return &set[evicts_second];
}

static uint64_t interval_since_last_walk(struct cached_path *cached)
{
    uint64_t before = cached->pace_ns;
    cached->pace_ns = cached->policy == WALK_BY_TIME_SPENT ? 0 : clock_now();
    return cached->policy == WALK_BY_TIME_SPENT ? before : cached->pace_ns - before;
}

struct cached_path *paths_look_up(struct paths *paths, struct caller caller,
                                  enum walk_policy policy, bool *walked)
{
    struct cached_path *cached = policy == WALK_ALWAYS ? NULL : paths_find_cached(paths, caller);
    if (cached) {
        cached->calls_to_skip--;
        *walked = false;
        return cached;
    }

    cached = find_or_evict(paths, caller);
    cached->policy = policy;
    cached->last_used = ++paths->walk_count;
    cached->path = walk_for(paths, cached);
    cached->request = 0;
    *walked = !paths->walk.was_cut_short;
    uint16_t max_period = cached->walks < WALKS_BEFORE_SKIPPING ? 1 : MAX_WALK_PERIOD;
    cached->walks += cached->walks < WALKS_BEFORE_SKIPPING;
    uint16_t gap =
        throttle_next_gap(&cached->period, &paths->random, interval_since_last_walk(cached),
                          walk_rate_of(cached).interval_ns, max_period);
    cached->calls_to_skip = policy == WALK_ALWAYS || !*walked ? 0 : gap;
    return cached;
}
