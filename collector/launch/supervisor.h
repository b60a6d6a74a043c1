/* Runs commands in the background, times them, and sees that nothing they start outlives them.
 *
 * Each job has a session of its own, and orphans are adopted by the collector, so that even a
 * daemon can be found and ended. A process has at most one supervisor at a time. */
#pragma once

#include "launch/capture.h"
#include "launch/child.h"
#include "launch/command_text.h"
#include "launch/event_counters.h"
#include "launch/process_tree.h"

struct supervisor {
    double deadline;          /* by clock_seconds(), as are all times here; INFINITY for none */
    void (*tick)(void *data); /* called a few times a second while waiting */
    void *tick_data;

    bool halted; /* by the deadline or a signal: nothing more is to be started */
    int halt_signal;

    int signals, guard;
    GPtrArray *jobs;
    GHashTable *other_sessions; /* the collector's own, and those of children that it inherited */
};

struct job {
    struct supervisor *supervisor;
    pid_t pid;
    double started, ended; /* the end is 0 while it runs */
    int wait_status;
    struct rusage usage; /* once it has ended */
    struct event_counters events;
    struct capture output;
};

typedef struct job Job;

/* Sets every field from `halted` on. */
bool supervisor_init(struct supervisor *supervisor, GError **error);
void supervisor_deinit(struct supervisor *supervisor);

/* `events` may be NULL. */
struct job *job_start(struct supervisor *supervisor, const struct launchable *command,
                      struct output_patterns patterns, const struct counted_event *events,
                      GError **error);

/* Forgets the job, but does not end it. */
void job_destroy(struct job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_destroy)

/* Waits for some process to end, but not past `until` nor for long. Returns false only in
 * the call that halts the supervisor, so that the cleanup can still be waited for afterwards. */
bool supervisor_pause(struct supervisor *supervisor, double until);

/* A new array of `struct process_status`: the live processes of jobs, old or new, but for those in
 * the set of sessions `spared`, which may be NULL. */
GArray *supervisor_processes(const struct supervisor *supervisor, GHashTable *spared);

/* A new set of those processes' sessions. */
GHashTable *supervisor_sessions(const struct supervisor *supervisor);

/* Gives them this long to end by themselves, and returns whether they all have. */
bool supervisor_await_all(struct supervisor *supervisor, GHashTable *spared, double seconds);

/* Ends them by SIGTERM, and later by SIGKILL. */
void supervisor_terminate(struct supervisor *supervisor, GHashTable *spared);
