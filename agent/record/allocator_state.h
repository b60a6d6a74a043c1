/* A thread's part of record/allocator.h. */
#pragma once

#include "base/pace.h"

/* Its allocations, or its frees. Wrappers only count down to the next probe, in `local`. */
struct allocator_stream {
    uint64_t count_at_next_probe;
    uint64_t count_at_last_probe, count_at_last_walk;
    uint32_t probes_to_skip, walks;
    struct pace probe_pace, walk_pace;
};

struct allocator_state {
    struct allocator_stream streams[2]; /* by `is_free` */
};
