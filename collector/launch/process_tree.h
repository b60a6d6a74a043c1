/* The processes below the collector, from /proc. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct process_status {
    int pid, parent, group, session;
    bool is_zombie;
};

/* A new array of `struct process_status`. */
GArray *process_tree_descendants(void);
