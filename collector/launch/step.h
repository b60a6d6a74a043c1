/* One command of a trial, or of the work before it: started, awaited, and blamed if it fails. */
#pragma once

#include "launch/supervisor.h"

struct step {
    const char *role; /* for messages: "command A", "--prepare" */
    const char *text, *input;
    bool is_recorded;
    bool may_fail; /* an exit status of its own choosing is no failure */
    struct job *job;
};

typedef struct step Step;

void step_deinit(struct step *step);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Step, step_deinit)

/* The arguments are as for job_start(). */
bool step_start(struct step *step, struct supervisor *supervisor, const struct launchable *command,
                struct output_patterns patterns, const struct counted_event *events,
                GError **error);

/* Returns false if halted, or if `server`, which may be NULL, has failed meanwhile. */
bool step_await(const struct step *step, const struct step *server, double until);

/* Awaits its end for `timeout` seconds from its start, and checks it and the server. Returns false
 * with no error if halted. */
bool step_finish(const struct step *step, const struct step *server, double timeout,
                 GError **error);

/* True too if it is still running. */
bool step_check(const struct step *step, GError **error);

/* "ROLE WHAT: TEXT", and the end of its output. */
bool step_fail(const struct step *step, const char *what, GError **error);
