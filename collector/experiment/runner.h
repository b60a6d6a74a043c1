/* Makes the launches of an experiment, a pair at a time. */
#pragma once

#include "base/progress.h"
#include "experiment/plan.h"
#include "input/saved_experiment.h"

/* A pair holds a launch of A and one of B for each of these purposes. */
enum pair_kind {
    PAIR_OUTCOME = ROLE_A / 2,
    PAIR_PROFILED = ROLE_PROFILED_A / 2,
    PAIR_CONTROL = ROLE_CONTROL_A / 2,
    PAIR_KINDS,
};

struct runner {
    const struct plan *plan;
    const char *op; /* the one whose latency is the outcome, or NULL */
    struct launcher launcher;
    GPtrArray *warnings;

    /* What the first profiles showed. */
    bool probed, can_record;
    bool needs_ops; /* the outcome is known only to shiftprof.h */

    bool b_first[PAIR_KINDS];

    struct progress progress;
    const char *stage;
    unsigned pair, pairs; /* of this stage */
    double stage_started;
    double seconds_per_pair; /* NAN until known */
};

/* `warnings` gets what the report must say. The time limit counts from now. */
bool runner_init(struct runner *runner, const struct plan *plan, const char *op,
                 GPtrArray *warnings, GError **error);
void runner_deinit(struct runner *runner);

/* Names what is about to be done, for the progress bar. `seconds_per_pair` may be NAN. */
void runner_begin_stage(struct runner *runner, const char *stage, unsigned pairs,
                        double seconds_per_pair);

/* Runs the stage's next pair, with the kinds that have a bit in `kinds`, and adds it to
 * `saved`. Returns false with no error if it was halted. */
bool runner_add_pair(struct runner *runner, struct saved_experiment *saved, unsigned kinds,
                     GError **error);
