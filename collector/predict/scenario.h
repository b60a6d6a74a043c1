/* One run, made ready for trying changes on. */
#pragma once

#include "predict/prediction.h"
#include "predict/queueing.h"

struct scenario {
    struct demands demands;
    bool *follows, *awaited; /* by pool index: see followers.h */
};

/* What one change would do to one run. */
struct result {
    struct forecast forecast;
    double change;
    double low, high;            /* under other assumptions that the recording allows */
    const struct pool *doubtful; /* a pool that sets the pace, unless it only runs until told */
    struct limit limit;
};

struct scenario *scenario_create(const struct usage *usage, const struct targets *targets);
void scenario_destroy(struct scenario *scenario);

/* `cuts` has a share for each of the targets. The result's forecast needs forecast_deinit(). */
struct result scenario_try(const struct scenario *scenario, const double *cuts);

/* Largest first. */
void reappearances_sort(GArray *reappears);

/* Appends the waits that would grow, as struct reappearance, largest first. */
void scenario_list_reappearances(const struct scenario *scenario, const struct result *result,
                                 GArray *reappears);
