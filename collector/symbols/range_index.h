/* Address ranges, which may overlap, each with a value. Add them all, then look addresses up. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct range {
    uint64_t start, end;
    void *value;
};

/* Whether `a` is a better answer than `b` for an address that both hold. */
typedef bool range_preference(const struct range *a, const struct range *b);

struct range_index;

/* Without a preference, the range that starts last wins. */
struct range_index *range_index_create(range_preference *prefer);
void range_index_destroy(struct range_index *index);

/* An empty or wrapping range is ignored. */
void range_index_add(struct range_index *index, uint64_t start, uint64_t end, void *value);

/* The best range that holds `address`, or NULL. It is valid until the next addition. */
const struct range *range_index_find(struct range_index *index, uint64_t address);

/* A new array of the values of all ranges with the same bounds as one that was just found. */
GPtrArray *range_index_values(const struct range_index *index, const struct range *found);
