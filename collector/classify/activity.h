/* Is this time work or waiting? Every view takes its answer from here. */
#pragma once

#include "model/run.h"

enum activity site_activity(const struct site *site);

/* Work is what a programmer can make faster: computing, and waiting for storage. */
bool activity_is_work(enum activity activity);

/* Passive waiting lasts for as long as something else does, so it may only follow the length of
 * the run. Waiting for a lock or a CPU is not passive: the thread has work in hand. */
bool activity_is_passive(enum activity activity);

/* The seconds of a site that kept a CPU usefully busy, such as those spent running in send(). */
double site_running(const struct site *site);

/* The seconds of a site that were work: those, or all of them if its activity is work. */
double site_working(const struct site *site);

bool site_is_mostly_work(const struct site *site);

/* Whether a run's own threads were enough to keep each other waiting for a CPU. If not, time on
 * the run queue is other programs' doing. */
bool run_fills_its_cpus(const struct run *run);

/* Whether waiting for locks was a notable part of a run's length. */
bool run_waits_for_locks(const struct run *run);

/* Whether a run lasted as long as its CPU time: one thread at a time was at work, all the time. */
bool run_is_paced_by_one_cpu(const struct run *run);
