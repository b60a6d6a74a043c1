/* Locks that are built from conditions, futexes or semaphores. The agent sees their waits, and
 * this knows them for locks by their names. */
#pragma once

#include "model/run.h"

/* For a run whose ledgers are closed. */
void built_locks_find(struct run *run);
