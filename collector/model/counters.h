/* What a run counted as a whole, apart from its elapsed time. */
#pragma once

#include <stdbool.h>

/* X(ID, field, key in JSON, whether it adds up over processes and grows with the work) */
/* clang-format off */
#define COUNTERS(X) \
    X(CPU,                  cpu,                  "cpu_s",                true) \
    X(PROCESSES,            processes,            "processes",            true) \
    X(PEAK_RSS,             peak_rss,             "peak_rss_bytes",       false) /* of one process */ \
    X(MINOR_FAULTS,         minor_faults,         "minor_faults",         true) \
    X(MAJOR_FAULTS,         major_faults,         "major_faults",         true) \
    X(VOLUNTARY_SWITCHES,   voluntary_switches,   "voluntary_switches",   true) \
    X(INVOLUNTARY_SWITCHES, involuntary_switches, "involuntary_switches", true) \
    X(INSTRUCTIONS,         instructions,         "instructions",         true) /* in user mode */ \
    X(CYCLES,               cycles,               "cycles",               true) \
    X(CACHE_MISSES,         cache_misses,         "cache_misses",         true) \
    X(ALLOCATED_BYTES,      allocated_bytes,      "allocated_bytes",      true) \
    X(ALLOCATIONS,          allocations,          "allocations",          true) \
    X(REPORTED_TIME,        reported_time,        "reported_s",           false) /* --metric-from */ \
    X(REPORTED,             reported,             "reported",             false) /* with no unit */
/* clang-format on */

enum counter {
#define X(id, ...) COUNTER_##id,
    COUNTERS(X)
#undef X
    COUNTER_COUNT
};

#define FOR_EACH_COUNTER(counter) for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)

/* NAN where unknown. */
struct counters {
    union {
        struct {
#define X(id, field, ...) double field;
            COUNTERS(X)
#undef X
        };
        double values[COUNTER_COUNT];
    };
};

struct counters counters_unknown(void);
const char *counter_key(enum counter counter);
bool counter_adds_up(enum counter counter);

/* Each known value of `better` takes the place of that in `counters`. */
void counters_overlay(struct counters *counters, const struct counters *better);

/* Adds those of another process, or keeps the larger. What is known of only one is kept. */
void counters_add(struct counters *counters, const struct counters *more);

/* For a part of a run: what adds up is known only of the whole. */
void counters_forget_sums(struct counters *counters);
