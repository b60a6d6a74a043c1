/* The latencies of an op, merged over threads, labels or runs. Times are seconds. */
#pragma once

#include "model/run.h"

enum statistic {
    STATISTIC_MEAN,
    STATISTIC_P50,
    STATISTIC_P95,
    STATISTIC_P99,
    STATISTIC_P999,
    STATISTIC_MAX,
    STATISTIC_COUNT
};

/* Begins as zeros. */
struct histogram {
    uint64_t count;
    double seconds, longest;
    uint64_t buckets[HISTOGRAM_BUCKETS];
};

/* "p99.9" */
const char *statistic_name(enum statistic statistic);

/* How many observations it takes for ten to lie beyond a percentile. */
double statistic_observations_needed(enum statistic statistic);

void histogram_add(struct histogram *histogram, const struct op *op);

/* NAN if the histogram is empty. */
double histogram_statistic(const struct histogram *histogram, enum statistic statistic);

/* The latency that stands for a bucket's observations. */
double histogram_bucket_seconds(const struct histogram *histogram, unsigned bucket);
