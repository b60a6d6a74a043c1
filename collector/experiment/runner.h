/* Makes the launches of an experiment, a pair at a time. */
#pragma once

#include "base/progress.h"
#include "experiment/plan.h"
#include "input/saved_experiment.h"
#include "stats/metric.h"

/* Two variants whose launches are compared, and so are neighbours in time. */
struct contrast {
    const char *const *variants;
    const struct side_commands *sides[2];
    bool is_profiled; /* otherwise the agent is left out, or records only what the outcome needs */
    bool b_first;     /* in the last pair */
};

struct runner {
    const struct plan *plan;
    struct metric metric;
    struct launcher launcher;
    GPtrArray *warnings;

    /* What the first profiles showed. */
    bool probed, can_record;
    bool needs_agent;     /* only the agent can measure the outcome */
    bool waits_for_locks; /* so the cost of more samples would move the waiting */
    bool has_own_hz;      /* the user set SHIFTPROF_HZ */
    bool suits_duet;

    bool as_duet;   /* the launches of a contrast run at once */
    const char *hz; /* for profiles, or NULL for the agent's own setting */

    struct progress progress;
    const char *stage;
    unsigned pair, pairs; /* of this stage, which has none if it is not made of pairs */
    double stage_started;
    double seconds_per_pair; /* NAN until known */
};

/* `warnings` gets what the report must say. */
bool runner_init(struct runner *runner, const struct plan *plan, struct metric metric,
                 GPtrArray *warnings, GError **error);
void runner_deinit(struct runner *runner);

/* Names what is about to be done, for the progress bar. `seconds_per_pair` may be NAN. */
void runner_begin_stage(struct runner *runner, const char *stage, unsigned pairs,
                        double seconds_per_pair);

/* Runs the stage's next pair, with a launch of each variant, and adds it to `saved`. Returns false
 * with no error if it was halted. */
bool runner_add_pair(struct runner *runner, struct saved_experiment *saved,
                     struct contrast *contrasts, unsigned count, GError **error);
