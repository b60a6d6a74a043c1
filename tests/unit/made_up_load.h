/* Made-up recordings of threads that wait for one another. */
#pragma once

#include "made_up.h"

/* Returns `site`, now under that lock too. */
struct site *made_up_holding(struct run *run, struct site *site, const char *variable);

/* `path` leads to the caller of the wrapped call. */
struct site *made_up_lock_wait(struct run *run, struct thread *thread, const char *path,
                               const char *variable, double seconds);
struct site *made_up_woken(struct run *run, struct thread *thread, const char *path,
                           const struct thread *waker, double seconds);

/* Two workers, which each run parse, then store under store_mutex, and wait for it the rest of
 * the run. The seconds are each worker's. */
struct run *made_up_locking(struct profile *profile, double elapsed, double parse, double store);

/* Thread main runs decode and thread indexer runs index_item. Each waits for the other the rest
 * of the run: in push for has_room, and in pop. */
struct run *made_up_pipeline(struct profile *profile, double elapsed, double decode, double index);
