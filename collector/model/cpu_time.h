/* A run as if it had never been off a CPU. */
#pragma once

#include "model/run.h"

/* Each site and thread keeps only its time on a CPU, and the run lasts as long as their sum. Events
 * and ops are dropped, since they are timed by the clock. */
void run_keep_cpu_time(struct run *run);
