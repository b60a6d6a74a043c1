#pragma once

#include "base/pace.h"

/* A thread's part of record/allocator.h. */
struct allocator_state {
    uint64_t allocations, frees, bytes;
    uint32_t probe_gap, probes_to_skip;
    uint64_t calls_unplaced; /* since the last walk */
    struct pace probe_pace, walk_pace;
};
