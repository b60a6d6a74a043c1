/* What `ab` measured besides its two profiles: the outcomes of runs made in pairs. */
#pragma once

#include "model/run.h"

/* Each run here was made without the agent, and so holds only `elapsed`, `work`, `started` and
 * some counters; or else with the agent recording only what the outcome needs. */
struct experiment {
    const char *command_a, *command_b;
    GPtrArray *a, *b; /* struct run, oldest first; a[i] and b[i] are a pair */

    /* Pairs that both ran command A: the noise floor. Empty unless asked for. */
    GPtrArray *control_a, *control_b;

    /* The profiles' runs again, timed just as `a` and `b` were: the gap is the agent's cost.
     * Empty if the agent could not record. */
    GPtrArray *profiled_a, *profiled_b;

    /* The runs of each pair were neighbours in time, in random order. The same then goes for the
     * profiles' runs, of which there may be fewer. */
    bool interleaved;
    bool is_duet;        /* they ran at once on one CPU, and the profiles hold only CPU time */
    GPtrArray *warnings; /* what the experiment itself has to say, such as that it was cut short */
};

typedef struct experiment Experiment;

/* An interleaved experiment with no runs yet. It owns the runs added to it. */
struct experiment *experiment_create(void);
void experiment_destroy(struct experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experiment, experiment_destroy)
