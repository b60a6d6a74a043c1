/* The processes below the collector, from /proc. */
#pragma once

#include "model/counters.h"

#include <glib.h>
#include <stdbool.h>

struct process_status {
    int pid, parent, group, session;
    bool is_zombie;
};

/* A new array of `struct process_status`. */
GArray *process_tree_descendants(void);

/* The CPU time and page faults so far of a live process, with those of the children that it has
 * waited for; and its own peak of memory. */
struct counters process_counters(int pid);

/* The same array for every process on the machine. */
GArray *process_tree_all(void);
