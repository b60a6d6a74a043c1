/* Runs commands in the background, times them, and sees that nothing they start outlives them.
 *
 * Each job has a session of its own, and orphans are adopted by the collector, so that even a
 * daemon can be found and ended. A process has at most one supervisor at a time. */
#pragma once

#include "launch/capture.h"
#include "launch/child.h"
#include "launch/command_text.h"

struct supervisor {
    double deadline;          /* by clock_seconds(), as are all times here; INFINITY for none */
    void (*tick)(void *data); /* called a few times a second while waiting */
    void *tick_data;

    bool halted; /* by the deadline or a signal: nothing more is to be started */
    int halt_signal;

    int signals;
    GPtrArray *jobs;
    GHashTable *other_sessions; /* the collector's own, and those of children that it inherited */
};

struct job {
    struct supervisor *supervisor;
    pid_t pid;
    double started, ended; /* the end is 0 while it runs */
    int wait_status;
    struct capture output;
};

typedef struct job Job;

/* Sets every field from `halted` on. */
bool supervisor_init(struct supervisor *supervisor, GError **error);
void supervisor_deinit(struct supervisor *supervisor);

struct job *job_start(struct supervisor *supervisor, const struct launchable *command,
                      GRegex *work_pattern, GError **error);

/* Forgets the job, but does not end it. */
void job_destroy(struct job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_destroy)

/* Waits for some process to end, but not past `until` nor for long. Returns false only in
 * the call that halts the supervisor, so that the cleanup can still be waited for afterwards. */
bool supervisor_pause(struct supervisor *supervisor, double until);

/* The set of the sessions in which processes of jobs, old or new, are still alive. */
GHashTable *supervisor_sessions(void);

/* Ends them all but those in `spared`, which may be NULL: by SIGTERM, and later by SIGKILL. */
void supervisor_terminate(struct supervisor *supervisor, GHashTable *spared);
