/* Warns of the parts of a run that its dumps do not cover, so that no profile is silently empty. */
#pragma once

#include "input/dump/dump_file.h"
#include "model/run.h"

/* How one process image ended. */
struct ending {
    const struct process *process;
    struct dump_header header;
    const char *executed; /* the program that replaced it, or NULL */
};

/* `endings` are in order of start. Processes that did not end are `incomplete`. */
void gaps_warn_of_unfinished(const GArray *endings, GPtrArray *warnings);

/* Programs that were started, but never loaded the agent. */
/* Returns whether there were any. */
bool gaps_warn_of_unrecorded(const GArray *endings, GPtrArray *warnings);

/* CPU time without samples, and events that the ring has lost. */
void gaps_warn_of_lost_detail(const struct run *run, GPtrArray *warnings);

/* `readings` are the run's `struct thread_reading`s, with their ledgers closed. */
void gaps_warn_of_tick(const struct run *run, const GPtrArray *readings, GPtrArray *warnings);
