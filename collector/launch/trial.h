/* One measured launch of one side of an experiment, from its preparation to its cleanup. */
#pragma once

#include "input/launch_notes.h"
#include "launch/planned_run.h"
#include "launch/supervisor.h"

/* Commands as typed. All but `command` may be NULL; `ready` and `load` come together. */
struct side_commands {
    const char *name; /* for messages: "command A" */
    const char *command, *prepare, *cleanup, *ready, *load;
};

/* What all the trials of an experiment share. */
struct launcher {
    struct supervisor supervisor;
    char **environment;
    const char *agent;
    struct launch_notes notes; /* with the state of git filled in */
    GRegex *work_pattern;      /* or NULL */
    double timeout;            /* seconds for any one command, or INFINITY */
};

enum trial_kind {
    TRIAL_BARE,
    TRIAL_OPS, /* the agent records shiftprof.h's calls and nothing else */
    TRIAL_PROFILED,
};

struct trial {
    const struct side_commands *side;
    const char *input; /* or NULL */
    enum trial_kind kind;
    struct planned_run run; /* unless bare */

    double started, elapsed, work; /* the results: Unix time, seconds, and NAN if unknown */
};

/* Returns false with no error if the supervisor was halted. Whatever happens, the cleanup is run
 * and no process is left. */
bool trial_run(struct trial *trial, struct launcher *launcher, GError **error);
