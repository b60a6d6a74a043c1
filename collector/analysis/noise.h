/* Tells a change in some entries of an account from noise. docs/statistics.md has the method, and
 * the simulations that the floors were set by. */
#pragma once

#include "analysis/account.h"

/* With no spread to go by, how far apart identical runs may be, as a factor. */
#define FLOOR_MACHINE 1.6   /* a wait, or all CPU time together */
#define FLOOR_EXPECTED 1.15 /* the same, when other evidence says which way it should go */

struct noise {
    const struct account *account;
    bool paired;
    bool tested;         /* both sides have sample counts */
    bool seen_once;      /* a side has only one run */
    double interference; /* as in `struct findings_rules` */
    double chance;       /* of a false alarm in one test */
    double normal_critical;
    double quantum[SIDE_COUNT]; /* the weight of one CPU sample */

    /* What a CPU site is measured against, run by run: see noise_set_yardstick(). */
    GHashTable *steady;
    GArray *steady_series[SIDE_COUNT], *cpu_series[SIDE_COUNT];
};

struct judgement {
    bool significant;
    double change;
    double margin; /* NAN if untested */
};

void noise_init(struct noise *noise, const struct account *account, bool paired,
                double interference);
void noise_deinit(struct noise *noise);

/* Shares out a chance of any false alarm among the tests to come. */
void noise_plan_tests(struct noise *noise, double chance, unsigned count);

/* The least change in a state that is worth a reader's attention. */
double noise_least_change(const struct noise *noise, enum state state, bool passive);

/* Picks the CPU spots that kept to the common factor, as the yardstick for the machine's speed. */
void noise_set_yardstick(struct noise *noise, const GPtrArray *spots);

/* By the rule for the entries' state, which they all share. */
struct judgement noise_judge(const struct noise *noise, const GPtrArray *entries);

/* In seconds alone, with this floor. */
struct judgement noise_judge_seconds(const struct noise *noise, const GPtrArray *entries,
                                     double floor);
