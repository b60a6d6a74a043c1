/* The watcher: a process that samples the blocked threads of one run from outside. It is apart from
 * the launcher so that nothing that goes wrong in it can end the program or the recording. */
#pragma once

#include "input/launch_notes.h"
#include "launch/planned_run.h"

/* All zeros if there is none. */
struct watcher {
    int pid, socket;
    unsigned hz;
    const char *problem;
};

/* Returns once it is ready. It has a session of its own, and ends if the launcher does. */
void watcher_start(struct watcher *watcher, const struct planned_run *run, unsigned hz);

/* Ends it, and notes how it went. */
void watcher_stop(struct watcher *watcher, const struct planned_run *run,
                  struct launch_notes *notes);
