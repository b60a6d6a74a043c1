/* The names that a JIT compiler gives its code in /tmp/perf-PID.map. */
#pragma once

#include "symbols/answers.h"

#include <sys/types.h>

struct perf_map;

/* Anybody can write to /tmp, so only a file of this user, of root or of `recorder` is believed.
 * Any other is like a missing one, and gives an empty map. */
struct perf_map *perf_map_load(int pid, uid_t recorder);
void perf_map_destroy(struct perf_map *map);

/* Appends the function at `address`, if it is known. */
void perf_map_find(struct perf_map *map, uint64_t address, GArray *items);
