/* What only the launcher of a run knows, kept beside its dumps as DIRECTORY/ID.json. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <sys/types.h>

struct launch_notes {
    double work;        /* NAN if unknown */
    uint64_t ended_ns;  /* CLOCK_MONOTONIC when the command ended: dates a killed deadlock */
    int exit_status;    /* as a shell gives it */
    const char *commit; /* git's, or NULL */
    bool dirty;

    /* The pid_t of each process seen alive after the launcher ended the run's region, or NULL.
     * Whoever reads notes owns it. */
    GArray *survivors;
};

bool launch_notes_write(const char *directory, uint64_t run_id, const struct launch_notes *notes,
                        GError **error);

/* For notes that were read. */
bool launch_notes_has_survivor(const struct launch_notes *notes, pid_t pid);

/* Returns false with no error if the run has no notes. */
bool launch_notes_read(const char *directory, uint64_t run_id, struct launch_notes *notes,
                       GError **error);
