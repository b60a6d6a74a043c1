/* What a change did besides time: to memory, faults, switches, processes and instructions. */
#pragma once

#include "compare/findings.h"

enum cycles_cause {
    CYCLES_STEADY, /* or not counted */
    CYCLES_BY_INSTRUCTIONS,
    CYCLES_BY_STALLS,
};

struct counter_changes {
    struct counters sides[SIDE_COUNT];
    bool is_large[COUNTER_COUNT];
    const struct finding *cause[COUNTER_COUNT]; /* of a large change, if one accounts for most */
    enum cycles_cause cycles;

    /* The profiles again, weighed by the bytes allocated. NULL if a side has none by call path. */
    struct aggregate *by_bytes;
    struct findings allocations;
    struct profile views[SIDE_COUNT];
};

struct comparison;

/* `comparison` needs its findings, and must outlive `changes`, which may not be moved. */
void counter_changes_init(struct counter_changes *changes, struct comparison *comparison);
void counter_changes_deinit(struct counter_changes *changes);
