/* The agent's side of shiftprof.h. */
#include "base/clock.h"
#include "lifecycle/enter.h"
#include "run/run.h"

#include <shiftprof.h>

static void begin_op(shiftprof_op *op, const char *name)
{
    struct slot *slot = enter_agent(CALLER_FRAME(), MAY_ADOPT);
    if (slot) {
        ops_begin(&slot->thread.ops, op, name);
        local_leave_agent();
    }
}

static void end_op(const shiftprof_op *op)
{
    uint64_t end_ns = clock_now();
    struct slot *slot = enter_agent(CALLER_FRAME(), MAY_ADOPT);
    if (slot) {
        ops_end(&slot->thread.ops, op, end_ns);
        slot->thread.record->seen_ns = max(slot->thread.record->seen_ns, end_ns);
        local_leave_agent();
    }
}

static void count_work(uint64_t units)
{
    struct slot *slot = enter_agent(CALLER_FRAME(), MAY_ADOPT);
    if (slot) {
        slot->thread.record->work[run_phase()] += units;
        local_leave_agent();
    }
}

static void set_label(const char *key, const char *value)
{
    struct slot *slot = key && *key ? enter_agent(CALLER_FRAME(), MAY_ADOPT) : NULL;
    if (slot) {
        ops_set_label(&slot->thread.ops, key, value);
        local_leave_agent();
    }
}

static void mark_region(int inside)
{
    if (enter_agent(CALLER_FRAME(), MAY_ADOPT)) {
        run_mark_region(inside);
        local_leave_agent();
    }
}

EXPORT const struct shiftprof_agent shiftprof_agent_v1 = {
    .op_begin = begin_op,
    .op_end = end_op,
    .work = count_work,
    .label = set_label,
    .region = mark_region,
};
