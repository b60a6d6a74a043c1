/* Narrows a run to a span of its time. */
#pragma once

#include "model/run.h"

/* Rebuilds sites, ledgers and `elapsed` from the events between two moments, which are clipped
 * to the run. Moments then count from `from`. Ops, `work` and allocator totals carry no times,
 * and are left as they are. Before `events_from` the events are not whole: the caller checks. */
void run_keep_window(struct run *run, double from, double to);
