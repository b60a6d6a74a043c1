/* A run whose id and directory the collector picks before launching it (shiftprof_run.h). */
#pragma once

#include "base/error.h"
#include "model/counters.h"

#include <stdint.h>

struct planned_run {
    const char *directory; /* absolute */
    uint64_t id;
};

enum region_edge {
    REGION_BEGIN,
    REGION_END,
};

/* "shiftprof-STEM-TIME-PID", for a user who named no directory. */
const char *planned_run_default_directory(const char *stem);

/* Creates the directory, private to its owner, unless it exists, and picks a new id. */
bool planned_run_init(struct planned_run *run, const char *directory, GError **error);

/* Takes `environment`, and returns one under which a program records into this run. The agent
 * comes before anything else that is preloaded. */
char **planned_run_environment(const struct planned_run *run, const char *agent,
                               char **environment);

/* Makes this moment an edge of the run's region. */
bool planned_run_mark(const struct planned_run *run, enum region_edge edge, GError **error);

/* Has the run's processes let `pid` read them from now on. 0 withdraws that, and leaves no file
 * behind if nothing was recorded. */
void planned_run_name_watcher(const struct planned_run *run, int pid);

/* Has the agent slow this run, as shiftprof_dilation.h describes. */
bool planned_run_dilate(const struct planned_run *run, GError **error);

/* Takes the agent's own page faults so far out of the kernel's counts for the run. */
void planned_run_discount_agent(const struct planned_run *run, struct counters *counters);

/* Whether the agent has written anything for it. */
bool planned_run_has_dump(const struct planned_run *run);
