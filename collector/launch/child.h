/* Starts other programs, and takes the signals that concern them as events on a descriptor. */
#pragma once

#include "base/error.h"
#include "model/counters.h"

#include <sys/resource.h>
#include <sys/types.h>

#define CHILD_SHELL "/bin/sh"

enum {
    EXIT_SIGNALLED = 128, /* plus the signal's number, as a shell gives it */
};

struct child_spec {
    const char *program; /* from child_find_program() */
    char **words, **environment;
    const char *directory; /* or NULL for the collector's own */
    int output, errors;    /* what become its descriptors 1 and 2; -1 for the collector's own */
    bool in_background;    /* with no input, in a session of its own */
};

/* The file that a shell with this environment would run for `name`, or NULL. */
const char *child_find_program(const char *name, char **environment);

/* Whether there is a file here that may be run. */
bool child_check_program(const char *program, GError **error);

/* Blocks SIGCHLD and `signals`, which end with 0, and returns a non-blocking signalfd for them.
 * One that is being ignored, as under nohup, stays so. Children start with the earlier mask. */
int child_signals_open(const int *signals, GError **error);
void child_signals_close(int descriptor);

/* Returns its process id, or -1. The cost does not grow with the collector's memory. */
pid_t child_start(const struct child_spec *spec, GError **error);

/* Those of a child that has ended, and of all that it waited for. */
struct counters child_counters(const struct rusage *usage);

/* A wait status as a shell gives it. */
int child_exit_status(int wait_status);

/* Ends the collector by this signal, so that its parent sees the true cause. Dumps no core. */
G_GNUC_NORETURN void child_die_of(int signal_number);
