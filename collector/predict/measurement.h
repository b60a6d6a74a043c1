/* What an experiment says of a speed-up. Each round has three launches, all under the same
 * machinery: one as it is, one with everything slowed, and one with all but the speed-up slowed. */
#pragma once

#include "predict/prediction.h"

enum arm {
    ARM_PLAIN,
    ARM_CONTROL,
    ARM_TREATMENT,
    ARM_COUNT
};

struct measurement {
    double stretch;       /* how many times as long the control is to take */
    double reach;         /* the share of each cut that is tried: under 1 for cuts near the whole */
    double running_share; /* of the functions' time: the rest is timed, and needs no samples */
    bool has_fixed_computing; /* any change in it between launches is the machine's doing */

    unsigned pairs;
    double change, low, high; /* NAN if it is void; the 95% interval needs two pairs */
    double slowed_share;      /* of the run, by how much longer the control really took */
    GArray *reappears;        /* struct reappearance, largest first */
    GPtrArray *voids;         /* struct warning: why there is no figure */

    GArray *outcomes[ARM_COUNT];      /* series of seconds a run, or a unit of work */
    GArray *corrected[ARM_COUNT];     /* the same, had it computed for as long as the plain one */
    GArray *outside_waits[ARM_COUNT]; /* of the busiest pool, for timers and peers */
    GHashTable *wait_set;
    GPtrArray *waits;
    double work; /* of the recording, or NAN */
};

typedef struct measurement Measurement;

/* It is void at once if the recording shows that the experiment could not tell. */
struct measurement *measurement_create(const struct profile *recording,
                                       const struct prediction *prediction);
void measurement_destroy(struct measurement *measurement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measurement, measurement_destroy)

struct measured_launch {
    const struct run *run;    /* classified */
    double computing, pauses; /* seconds of all its threads, by the dilator */
};

void measurement_add_round(struct measurement *measurement,
                           const struct measured_launch launches[ARM_COUNT]);

/* By the rounds so far, of which there must be one. If so, that stands. */
bool measurement_is_void(struct measurement *measurement);

/* Works out the figures, or the voids. `target_samples` are those of all the launches. */
void measurement_conclude(struct measurement *measurement, const struct prediction *prediction,
                          double target_samples);
