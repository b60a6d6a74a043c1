/* One measured launch of one side of an experiment, from its preparation to its cleanup. */
#pragma once

#include "input/launch_notes.h"
#include "launch/planned_run.h"
#include "launch/step.h"

enum {
    DUET_TRIALS = 2
};

/* Commands as typed. All but `command` may be NULL; `ready` and `load` come together. */
struct side_commands {
    const char *name; /* for messages: "command A" */
    const char *command, *build, *prepare, *cleanup, *ready, *load;
    const char *directory;     /* where they run; NULL for the collector's own */
    struct launch_notes notes; /* with the state of git filled in */
};

/* What all the trials of an experiment share. */
struct launcher {
    struct supervisor supervisor;
    char **environment;
    const char *agent;
    struct output_patterns patterns;
    double timeout; /* seconds for any one command, or INFINITY */
    bool ignores_failure;
};

struct trial {
    const struct side_commands *side;
    const char *input;      /* or NULL */
    struct planned_run run; /* its directory is NULL for a launch without the agent */
    const char *hz, *wrap;  /* the agent's settings, or NULL to leave them as they are */
    bool counts_events;

    double started, elapsed;       /* the results: Unix time, and seconds */
    struct output_figures figures; /* with the counters of the kernel and the processor too */
    int exit_status;
    bool left_running; /* it started something that it did not wait for */
};

/* Runs one trial, or DUET_TRIALS at once on one CPU. Returns false with no error if the supervisor
 * was halted. Whatever happens, the cleanup is run and no process is left. */
bool trials_run(struct trial *trials, unsigned count, struct launcher *launcher, GError **error);
