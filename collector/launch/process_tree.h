/* The processes below the collector, as new arrays of pid_t. */
#pragma once

#include <glib.h>

/* Includes those that have ended and not been waited for. */
GArray *process_tree_children(void);

/* Only those that are alive. */
GArray *process_tree_descendants(void);
