/* Says which pool each thread is in, and how much it worked. */
#pragma once

#include "model/run.h"

void threads_classify(struct run *run);

/* What reports call one thread: its own name or else its pool's, and "×40" if it stands for several
 * in turn. */
const char *thread_title(const struct thread *thread);

/* A new array of a run's `struct thread`. */
GPtrArray *threads_busiest_first(const struct run *run);
