/* A spot in words, alike in every report. Each result is a name (base/name.h). */
#pragma once

#include "analysis/allocator_use.h"
#include "analysis/findings.h"
#include "analysis/latency.h"

/* A function's name, or a phrase such as "lock in FUNCTION", short enough for a sentence. */
const char *words_function(const char *function);

/* For a table: "store", "Mutex::Lock under Cache::Lookup". */
const char *words_where(const struct spot *spot);
const char *words_finding_where(const struct finding *finding);

/* Whether it is about CPU time as a whole, more than about any function. */
bool words_finding_is_general(const struct finding *finding);

/* "CPU time", "lock waiting" */
const char *words_state(enum state state);

/* That threads fought over the allocator's own lock, or NULL if they hardly did. */
const char *words_allocator_lock(struct allocator_use use);

/* For a sentence: "lock waiting in store", "fdatasync time under sqlite3_step". */
const char *words_activity(const struct spot *spot);

/* What lies behind one side's spot: its lock, holder, file and calls. May be empty. */
const char *words_details(const struct spot *spot);

/* The same for a change, split into calls and cost per call. */
const char *words_finding_details(const struct finding *finding);

/* Who waited there: "main", "40 × worker". */
const char *words_threads(const struct spot *spot);

/* The last of a call path: "main > load > parse". */
const char *words_path(const struct stack *stack, unsigned columns);

/* "the slowest 1% took 9 ms, 1.2 ms of it on CPU; 7.6 ms was fsync time in commit" */
const char *words_tail(const struct latency *latency);

const char *words_capitalised(const char *text);
