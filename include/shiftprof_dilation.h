/* How `predict --verify` tells the agent to slow a run: docs/predict.md has the method.
 *
 * DIRECTORY/ID.dilation holds a `struct dilation`, mapped by every process. It is read only if the
 * run's file says so. It lasts for one experiment, so its layout may change with any release. */
#pragma once

#include <stdint.h>

#define DILATION_SUFFIX ".dilation"

enum {
    DILATION_VERSION = 2,
    DILATION_MAX_TARGETS = 8,
    DILATION_MAX_CALLS = 512,
    DILATION_SEGMENT_BITS = 14,
    DILATION_WHOLE = 1 << 16, /* 1 in fixed point */
};

/* One kind of wait, in the latest plain launch and in the latest control. */
struct dilation_waits {
    struct dilation_total {
        uint64_t count, ns;
    } plain, control;
};

/* One launch's running outside storage calls, and the pauses that were owed for it. */
struct dilation_computing {
    int64_t own_ns, pause_ns;
};

/* A segment is what a thread runs from one wrapped call to the next. Those that begin at one call
 * path are taken to be alike, and their samples say how much of them the speed-up would leave. */
struct dilation_segment {
    uint64_t key;
    uint64_t samples, left;      /* the second is a sum, in fixed point */
    struct dilation_waits waits; /* that call's whole time, when it slept for storage */
    uint8_t slept_last_time;
};

/* Code of a target. Sorted by module and start, and none overlap. */
struct dilation_range {
    uint64_t module; /* XXH3 of its key in the run's binaries */
    uint64_t start, end;
    uint64_t targets; /* a bit for each */
};

struct dilation {
    uint32_t version, range_count;
    float stretch;                    /* all takes this many times as long... */
    float left[DILATION_MAX_TARGETS]; /* ...times this under each target, unless `is_control` */
    float least_left;
    uint8_t is_control, only_in_region;
    uint8_t call_targets[DILATION_MAX_CALLS]; /* by the row in shiftprof_calls.h */

    /* The agents' to add to, over all launches. */
    uint64_t target_samples;
    struct dilation_computing computing; /* of the latest launch */
    struct dilation_waits wake_ups;      /* from a mutex's unlocking until its waiter runs */
    struct dilation_segment all[2];      /* those that begin outside the targets, and under one */
    struct dilation_segment segments[1 << DILATION_SEGMENT_BITS];
    struct dilation_segment finer[1 << DILATION_SEGMENT_BITS]; /* by thread, and by its progress */

    struct dilation_range ranges[];
};
