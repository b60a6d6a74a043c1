/* Tells shiftprof about a program's requests and work. Header only, for C and C++.
 *
 *     shiftprof_op op = shiftprof_op_begin("request");
 *     ...
 *     shiftprof_op_end(op);
 *
 * The program needs no extra library. Without the agent each call tests one pointer.
 * SPDX-License-Identifier: Apache-2.0 */
#ifndef SHIFTPROF_H
#define SHIFTPROF_H

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

/* An operation in progress. Copy it freely; its contents belong to the agent. */
typedef struct shiftprof_op {
    uint64_t opaque[4];
} shiftprof_op;

/* The agent exports this table as `shiftprof_agent_v1`. Its layout never changes. */
struct shiftprof_agent {
    void (*op_begin)(shiftprof_op *op, const char *name);
    void (*op_end)(const shiftprof_op *op);
    void (*work)(uint64_t units);
    void (*label)(const char *key, const char *value);
    void (*region)(int inside);
};

/* Looked up by name, because a weak symbol stays null in position-dependent executables. */
static inline const struct shiftprof_agent *shiftprof_find_agent(void)
{
    static const struct shiftprof_agent *agent;
    static int looked;
    if (__builtin_expect(!__atomic_load_n(&looked, __ATOMIC_ACQUIRE), 0)) {
        const void *found = dlsym(NULL, "shiftprof_agent_v1");
        if (!found)
            (void)dlerror();
        __atomic_store_n(&agent, (const struct shiftprof_agent *)found, __ATOMIC_RELAXED);
        __atomic_store_n(&looked, 1, __ATOMIC_RELEASE);
    }
    return __atomic_load_n(&agent, __ATOMIC_RELAXED);
}

/* Begins an operation whose latency matters. Ops may nest and overlap. `name` is copied. */
static inline shiftprof_op shiftprof_op_begin(const char *name)
{
    shiftprof_op op = {{0, 0, 0, 0}};
    const struct shiftprof_agent *agent = shiftprof_find_agent();
    if (agent)
        agent->op_begin(&op, name);
    return op;
}

/* Ends it, on any thread. What a slow op was doing is known if it ends where it began. */
static inline void shiftprof_op_end(shiftprof_op op)
{
    const struct shiftprof_agent *agent = shiftprof_find_agent();
    if (agent)
        agent->op_end(&op);
}

/* Counts finished units of work, so that runs are compared per unit. */
static inline void shiftprof_work(uint64_t units)
{
    const struct shiftprof_agent *agent = shiftprof_find_agent();
    if (agent)
        agent->work(units);
}

/* Describes this thread's ops and time from now on. A null `value` removes the label. */
static inline void shiftprof_label(const char *key, const char *value)
{
    const struct shiftprof_agent *agent = shiftprof_find_agent();
    if (agent)
        agent->label(key, value);
}

/* Leaves everything so far, in all threads and processes of the run, out of reports. */
static inline void shiftprof_region_begin(void)
{
    const struct shiftprof_agent *agent = shiftprof_find_agent();
    if (agent)
        agent->region(1);
}

/* Leaves everything from now on out of reports. A run has one region: first calls count. */
static inline void shiftprof_region_end(void)
{
    const struct shiftprof_agent *agent = shiftprof_find_agent();
    if (agent)
        agent->region(0);
}

#endif
