/* The body shared by the wrappers of calls that may block. */
#pragma once

#include "record/waits.h"
#include "wrap/next.h"

/* The rest are fields of a struct wait_request. Only for use in a wrapper itself. */
#define BEGIN_WAIT(name, state_, ...)                                                              \
    waits_begin(&(struct wait_request){                                                            \
        .call = CALL_##name, .state = (state_), .caller = CALLER(), __VA_ARGS__})

#define NO_FILE .fd = NO_FD
