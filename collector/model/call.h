/* The calls of shiftprof_calls.h and of system_calls.h, by name. */
#pragma once

#include <shiftprof_states.h>

/* What the watcher gives as the call of a thread that is blocked in none. */
#define CALL_PAGE_FAULT "page fault"
#define CALL_STOPPED "stopped"

/* A symbol as programmers write it: "__pread64_chk" is "pread". `symbol` may be NULL. */
const char *call_plain_name(const char *symbol);

/* `name` is such a name, or NULL. CALL_KIND_UNTIMED unless a table says otherwise. */
enum call_kind call_kind_of(const char *name);

/* The name of that row of shiftprof_calls.h, or NULL past the last. */
const char *call_in_row(unsigned row);

bool call_is_wrapped(const char *name);
