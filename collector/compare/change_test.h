/* The one test of whether some entries' weight changed by more than noise. The thresholds are in
 * stats/thresholds.h, and docs/statistics.md has the method. */
#pragma once

#include "aggregate/aggregate.h"
#include "stats/thresholds.h"

struct change_test {
    const struct aggregate *aggregate;
    bool paired;
    bool tested;         /* both sides have sample counts */
    bool seen_once;      /* a side has only one run */
    double interference; /* as in `struct findings_rules` */
    double alpha;        /* the false-alarm rate of one test */
    double normal_critical;
    double period[SIDE_COUNT]; /* the weight of one CPU sample */

    /* What a CPU site is measured against, run by run: see change_test_set_baseline(). */
    GHashTable *steady;
    GArray *steady_series[SIDE_COUNT], *cpu_series[SIDE_COUNT];
};

struct test_result {
    bool significant;
    double change;
    double margin; /* NAN if untested */
};

void change_test_init(struct change_test *test, const struct aggregate *aggregate, bool paired,
                      double interference);
void change_test_deinit(struct change_test *test);

/* Divides a false-alarm rate among the tests to come. */
void change_test_set_alpha(struct change_test *test, double alpha, unsigned count);

/* The least change worth a reader's attention, in time of the same kind as this entry's. */
double change_test_least(const struct change_test *test, const struct entry *like);

/* Picks the CPU hotspots that kept to the common factor, as the baseline for the machine's speed.
 */
void change_test_set_baseline(struct change_test *test, const GPtrArray *hotspots);

/* By the rule for the entries' state, which they all share. */
struct test_result change_test_run(const struct change_test *test, const GPtrArray *entries);

/* The least change in these entries' CPU time that would probably have been significant. */
double change_test_reach(const struct change_test *test, const GPtrArray *entries);

/* With no baseline, and this floor. */
struct test_result change_test_with_floor(const struct change_test *test, const GPtrArray *entries,
                                          double floor);
