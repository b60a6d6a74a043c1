#include "stats/histogram.h"

#include <math.h>

#define NANOSECOND 1e-9

static const struct {
    const char *name;
    double rank, observations_needed;
} statistics[STATISTIC_COUNT] = {
    [STATISTIC_MEAN] = {"mean", NAN, 1},        [STATISTIC_P50] = {"p50", 0.5, 20},
    [STATISTIC_P95] = {"p95", 0.95, 200},       [STATISTIC_P99] = {"p99", 0.99, 1000},
    [STATISTIC_P999] = {"p99.9", 0.999, 10000}, [STATISTIC_MAX] = {"max", NAN, 1},
};

const char *statistic_name(enum statistic statistic)
{
    return statistics[statistic].name;
}

double statistic_observations_needed(enum statistic statistic)
{
    return statistics[statistic].observations_needed;
}

void histogram_add(struct histogram *histogram, const struct op *op)
{
    histogram->count += op->count;
    histogram->seconds += op->seconds;
    histogram->longest = fmax(histogram->longest, op->longest);
    for (unsigned bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++)
        histogram->buckets[bucket] += op->histogram[bucket];
}

static double within_bucket(const struct histogram *histogram, unsigned bucket, double share)
{
    double start = (double)histogram_bucket_start(bucket);
    double end = (double)histogram_bucket_start(bucket + 1);
    return fmin((start + share * (end - start)) * NANOSECOND, histogram->longest);
}

double histogram_bucket_seconds(const struct histogram *histogram, unsigned bucket)
{
    return within_bucket(histogram, bucket, 0.5);
}

static double percentile(const struct histogram *histogram, double rank)
{
    double left = rank * (double)histogram->count;
    for (unsigned bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        double count = (double)histogram->buckets[bucket];
        if (count >= left)
            return within_bucket(histogram, bucket, left / count);
        left -= count;
    }
    return histogram->longest;
}

double histogram_statistic(const struct histogram *histogram, enum statistic statistic)
{
    if (!histogram->count)
        return NAN;
    if (statistic == STATISTIC_MEAN)
        return histogram->seconds / (double)histogram->count;
    if (statistic == STATISTIC_MAX)
        return histogram->longest;
    return percentile(histogram, statistics[statistic].rank);
}
