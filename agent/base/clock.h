/* CLOCK_MONOTONIC, in nanoseconds. */
#pragma once

#include "base/basics.h"

#include <time.h>

typedef int clock_reader(clockid_t clock, struct timespec *time);

/* Gives libc's own clock_gettime, which goes through the vdso. */
void clock_start(clock_reader *reader);

/* From now on every reading is a system call: the vdso reads the processor's counter too. */
void clock_avoid_counter(void);

uint64_t clock_now(void);
