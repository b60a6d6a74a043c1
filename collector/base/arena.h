/* Memory for many small objects that are all freed together. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* It never hands out more than `limit` bytes in all. */
struct arena *arena_create(size_t limit);
void arena_destroy(struct arena *arena);

/* Zeroed, and aligned for pointers and 64-bit numbers. NULL past the limit. */
void *arena_allocate(struct arena *arena, size_t size);

bool arena_ran_out(const struct arena *arena);
