/* The whole-run records of the dump, found by their keys. They take at most half of it, and as
 * that fills the kinds of lower priority are refused first. Lock-free. */
#pragma once

#include "dump/file.h"

/* How full the totals may be, in percent, for a new record to be made. */
enum priority {
    PRIORITY_FIND_ONLY = 0,
    PRIORITY_CALL_DETAIL = 60,
    PRIORITY_SAMPLE_DETAIL = 80,
    PRIORITY_SUMMARY = 92,
    PRIORITY_ESSENTIAL = 100,
};

/* Readies the index for a new dump. */
bool totals_start(void);

/* A new zeroed record that no key finds, to fill and publish; or NULL. */
void *totals_allocate(size_t size, enum priority priority);

/* The record that has `key` right after its head, made if need be; or NULL. */
void *totals_find(enum dump_tag tag, const void *key, size_t key_size, size_t size,
                  enum priority priority);

dump_ref totals_text(const char *text, enum priority priority);
dump_ref totals_frame(dump_ref caller, uint64_t place, enum priority priority);
