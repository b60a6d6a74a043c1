/* Runs `predict --verify`: records a command, and then launches it slowed, in rounds. */
#pragma once

#include "experiment/runner.h"
#include "predict/measurement.h"

struct verification {
    struct runner runner; /* for its launcher and its progress */
    struct plan *plan;
    char *recorded; /* the recording's directory */
    int lock;
    double started;
};

typedef struct verification Verification;

/* `verification` needs verification_deinit() whatever the result. */
bool verification_init(struct verification *verification, struct plan *plan, GError **error);
void verification_deinit(struct verification *verification);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verification, verification_deinit)

/* Warms up, and makes the ordinary recording. Returns it classified, with its events. */
struct profile *verification_record(struct verification *verification, GError **error);

/* The time limit or a signal ends it early, with the rounds so far. */
struct measurement *verification_measure(struct verification *verification,
                                         const struct profile *recording,
                                         const struct prediction *prediction, GError **error);
