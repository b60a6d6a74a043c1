/* The whole-run records of the dump, found by their keys. They take at most half of it, and as
 * that fills the less needed kinds are refused first. Lock-free. */
#pragma once

#include "dump/file.h"

/* How full the totals may be, in percent, for a new record to be made. */
enum need {
    NEED_EXISTING_ONLY = 0,
    NEED_CALL_DETAIL = 60,
    NEED_SAMPLE_DETAIL = 80,
    NEED_SUMMARY = 92,
    NEED_ESSENTIAL = 100,
};

/* Readies the index for a new dump. */
bool totals_start(void);

/* A new zeroed record that no key finds, to fill and publish; or NULL. */
void *totals_allocate(size_t size, enum need need);

/* The record that has `key` right after its head, made if need be; or NULL. */
void *totals_find(enum dump_tag tag, const void *key, size_t key_size, size_t size, enum need need);

dump_ref totals_text(const char *text, enum need need);
dump_ref totals_frame(dump_ref caller, uint64_t place, enum need need);
