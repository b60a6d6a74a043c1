/* A number for each interposed function. */
#pragma once

#include <shiftprof_dump.h>

enum call {
#define NAME(name) CALL_##name,
#include "wrap/names.h"
    CALL_COUNT,
    CALL_FUTEX = CALL_COUNT, /* as made through syscall() */
};

const char *calls_symbol(enum call call);
dump_ref calls_name_in_dump(enum call call);
