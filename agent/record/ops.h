/* The agent's side of shiftprof.h.
 *
 * A thread keeps a journal of its latest sites. When an op ends, the entries since its beginning
 * are added up by the op's latency, so the slow ones' detail lasts for the whole run. */
#pragma once

#include "base/basics.h"

#include <shiftprof_dump.h>

enum {
    OPS_MOST_OPEN = 8,
    OPS_JOURNAL_SIZE = 256,
    OPS_LONGEST_LABELS = 512,
};

struct ops_state {
    uint32_t serial; /* of the op begun last; 0 if none has been */
    uint32_t depth;
    struct {
        uint32_t serial; /* 0 once it has ended, perhaps on another thread */
        dump_ref name;
    } open[OPS_MOST_OPEN];
    dump_ref labels;
    uint32_t journal_end, journal_floor; /* entries before the floor belong to older ops too */
    struct journal_entry {
        dump_ref site;
        uint64_t ns;
    } journal[OPS_JOURNAL_SIZE];
};

void ops_begin_thread(struct ops_state *ops);
void ops_note(struct ops_state *ops, dump_ref site, uint64_t ns);

/* The name of the innermost op that is still open, or 0. */
static inline dump_ref ops_current(struct ops_state *ops)
{
    for (unsigned tries = 0; ops->depth > 0 && tries < OPS_MOST_OPEN; tries++, ops->depth--)
        if (LOAD(ops->open[(ops->depth - 1) % OPS_MOST_OPEN].serial))
            return ops->open[(ops->depth - 1) % OPS_MOST_OPEN].name;
    ops->depth = 0;
    return 0;
}
