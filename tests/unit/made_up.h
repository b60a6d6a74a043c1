/* Builds made-up recordings, so that analysis is tested without timing anything.
 *
 *     g_autoptr(Profile) profile = profile_create("before");
 *     struct run *run = made_up_run(profile, 2.0);
 *     struct thread *worker = made_up_thread(run, "worker");
 *     made_up_site(run, worker, STATE_CPU, "main;parse", 1.5);
 *     made_up_site(run, worker, STATE_FSYNC, "main;commit;fsync", 0.5)->calls = 100; */
#pragma once

#include "model/profile.h"

#define MADE_UP_SAMPLE_PERIOD 0.004

/* A complete run of one process on two CPUs, with every wrapper on. */
struct run *made_up_run(struct profile *profile, double elapsed);

/* A thread that lives for the whole run. Its ledger fills as sites are added. */
struct thread *made_up_thread(struct run *run, const char *name);

/* `path` is "main;parse", root first. In `allocator` and the timed states its last frame is the
 * wrapped call, made 1,000 times. Sampled states get a sample for each MADE_UP_SAMPLE_PERIOD. */
struct site *made_up_site(struct run *run, struct thread *thread, enum state state,
                          const char *path, double seconds);

/* Frames whose names begin with "_" belong to the runtime. */
const struct stack *made_up_stack(const char *path);

/* The run's lock of that variable, added if it is new. */
const struct lock *made_up_lock(struct run *run, const char *variable);

/* Adds `count` instances of one latency to an op. */
void made_up_latencies(struct op *op, double seconds, uint64_t count);
