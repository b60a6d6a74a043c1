/* What is kept beside a run's dumps: the launcher's notes in ID.json, and ID.run. */
#pragma once

#include "base/error.h"
#include "model/counters.h"

#include <jansson.h>
#include <shiftprof_run.h>

struct launch_notes {
    double work;        /* NAN if unknown */
    uint64_t ended_ns;  /* CLOCK_MONOTONIC when the command ended: dates a killed deadlock */
    int exit_status;    /* as a shell gives it */
    const char *commit; /* git's, or NULL */
    bool dirty;
    bool is_server; /* so the counters are those of its load's window */
    struct counters counters;
    const char *why_no_hardware_counters; /* to follow "because"; or NULL */
    unsigned watch_hz;                    /* 0 if no watcher was asked for */
    const char *why_unwatched;            /* why it missed something, likewise */

    /* The set of the pids that were alive when the launcher began to end them, or NULL. Whoever
     * reads notes owns it. */
    GHashTable *survivors;
};

bool launch_notes_write(const char *directory, uint64_t run_id, const struct launch_notes *notes,
                        GError **error);

/* Returns false with no error if the run has no notes. */
bool launch_notes_read(const char *directory, uint64_t run_id, struct launch_notes *notes,
                       GError **error);

/* As members of a JSON object, which has those that are known. */
void launch_counters_write(json_t *object, const struct counters *counters);
struct counters launch_counters_read(const json_t *object);

/* What the run's processes shared. Zeros if there is no such file. */
struct run_file run_file_read(const char *directory, uint64_t run_id);

/* "DIRECTORY/ID" and the suffix. */
char *run_path(const char *directory, uint64_t run_id, const char *suffix);
