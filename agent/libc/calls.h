/* The table of wrapped calls, as a number, a symbol and a state for each. */
#pragma once

#include <shiftprof_states.h>

enum call {
#define NAME(kind, name) CALL_##name,
#include "libc/names.h"
    CALL_COUNT
};

const char *call_symbol(enum call call);

static inline enum call_kind call_kind(enum call call)
{
    static const enum call_kind kinds[] = {
#define NAME(kind, name) CALL_KIND_##kind,
#include "libc/names.h"
    };
    return kinds[call];
}

static inline enum state call_state(enum call call)
{
    return call_kind_state(call_kind(call));
}
