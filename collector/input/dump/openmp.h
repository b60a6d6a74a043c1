/* OpenMP's runtimes wait by spinning, which samples take for work, and then by sleeping where no
 * wrapper sees. This puts that time in the states `lock` and `wait`. */
#pragma once

#include "model/run.h"

/* `readings` are the run's `struct thread_reading`s, with their ledgers closed. */
void openmp_find_waits(struct run *run, const GPtrArray *readings);
