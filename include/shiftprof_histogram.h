/* The buckets of an op's latency histogram: 32 to each doubling, so about 2% wide. Histograms
 * merge by adding counts. Part of the dump format. */
#pragma once

#include <stdint.h>

enum {
    HISTOGRAM_STEP_BITS = 5,
    HISTOGRAM_STEPS = 1 << HISTOGRAM_STEP_BITS,
    HISTOGRAM_BUCKETS = 37 * HISTOGRAM_STEPS, /* the last begins at 36 minutes */
    HISTOGRAM_BAND_BUCKETS = 8,               /* tail detail is kept per band of this many */
};

static inline unsigned histogram_bucket(uint64_t ns)
{
    if (ns < HISTOGRAM_STEPS)
        return (unsigned)ns;
    unsigned shift = 63 - (unsigned)__builtin_clzll(ns) - HISTOGRAM_STEP_BITS;
    unsigned bucket = shift * HISTOGRAM_STEPS + (unsigned)(ns >> shift);
    return bucket < HISTOGRAM_BUCKETS ? bucket : HISTOGRAM_BUCKETS - 1;
}

/* The shortest duration in a bucket; for HISTOGRAM_BUCKETS, where the last one ends. */
static inline uint64_t histogram_bucket_start(unsigned bucket)
{
    if (bucket < HISTOGRAM_STEPS)
        return bucket;
    return (uint64_t)(HISTOGRAM_STEPS + bucket % HISTOGRAM_STEPS) << (bucket / HISTOGRAM_STEPS - 1);
}
