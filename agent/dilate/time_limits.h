/* The argument by which a call is told how long to wait. */
#pragma once

#include "base/basics.h"
#include "libc/calls.h"

#include <time.h>

enum time_form {
    NO_TIME,
    IN_SECONDS,
    IN_MICROSECONDS,
    IN_MILLISECONDS,
    TIMEVAL,
    TIMESPEC,
    DEADLINE,
};

struct time_argument {
    enum time_form form;
    unsigned index;
};

struct time_argument time_limit_find(enum call call, const long *arguments);

/* 0 for none, and for one that is endless or invalid. */
uint64_t time_limit_span(enum time_form form, long argument);

/* `room` must last for the call. */
void time_limit_set(enum time_form form, long *argument, uint64_t ns, struct timespec *room);
