/* The process's peak memory, page faults and context switches, kept in the dump's header. */
#pragma once

#include "base/os.h"

/* For a new dump. The kernel's counts carry over an exec, and only what follows is this image's.
 * The faults since `at_entry` were the agent's. */
void counters_start(struct os_faults at_entry);

/* `is_final` allows it to open a file. */
void counters_update(bool is_final);
