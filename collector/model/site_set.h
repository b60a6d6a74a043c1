/* Finds the site that is like another: the same in state, thread, call path, labels, op, call,
 * file, lock and holder. A caller leaves empty what it does not care to tell apart. */
#pragma once

#include "model/run.h"

/* A set for g_hash_table_lookup() and g_hash_table_add(). It does not own its sites. */
GHashTable *site_set_create(void);

/* Adds the values of `part` to the run's site that is like it, or to a new one.
 * `set` holds the run's sites. */
struct site *site_set_add(GHashTable *set, struct run *run, const struct site *part);
