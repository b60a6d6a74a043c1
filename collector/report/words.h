/* A hotspot in words, alike in every report. Each result is a name (base/name.h). */
#pragma once

#include "aggregate/allocator_use.h"
#include "aggregate/latency.h"
#include "compare/findings.h"
#include "compare/moves.h"

/* A function's name, or a phrase such as "lock in FUNCTION", short enough for a sentence. */
const char *words_function(const char *function);

/* For a table: "store", "Mutex::Lock under Cache::Lookup". */
const char *words_where(const struct hotspot *hotspot);
const char *words_finding_where(const struct finding *finding);

/* `function` for a sentence, or NULL if on this path it is stripped or is where the thread starts.
 */
const char *words_place(const char *function, const struct stack *stack);

/* Whether it is about CPU time as a whole, more than about any function. */
bool words_finding_is_general(const struct finding *finding);

/* That threads fought over the allocator's own lock, or NULL if they hardly did. */
const char *words_allocator_lock(struct allocator_use use);

/* For a sentence. Either part may be NULL. */
struct phrase {
    const char *what;  /* "lock waiting", "fdatasync time" */
    const char *where; /* "in store", "under sqlite3_step" */
};

struct phrase words_phrase(const struct hotspot *hotspot);
struct phrase words_finding_phrase(const struct finding *finding);
const char *words_joined(struct phrase phrase);

/* What lies behind one side's hotspot: its lock, holder, file and calls. May be empty. */
const char *words_details(const struct hotspot *hotspot);

/* The same for a change, split into calls and cost per call. */
const char *words_finding_details(const struct finding *finding);

/* Who waited there: "main", "40 × worker". */
const char *words_threads(const struct hotspot *hotspot);

/* The last of a call path: "main > load > parse". */
const char *words_path(const struct stack *stack);

/* "the slowest 1% took 9 ms, 1.2 ms of it on CPU; 7.6 ms was fsync time in commit" */
const char *words_tail(const struct latency *latency);

/* "tokenize is now scan_tokens" */
const char *words_move(const struct move *move);

const char *words_capitalised(const char *text);
