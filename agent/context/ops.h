/* The ops and labels of shiftprof.h.
 *
 * A thread keeps a journal of its latest sites. When an op ends, the entries since its beginning
 * are added up by the op's latency, so the slow ones' detail lasts for the whole run. */
#pragma once

#include "base/basics.h"

#include <shiftprof.h>
#include <shiftprof_dump.h>

enum {
    OPS_MAX_OPEN = 8,
    OPS_JOURNAL_SIZE = 256,
    OPS_MAX_LABELS = 512,
};

struct ops {
    uint32_t serial; /* of the op begun last; 0 if none has been */
    uint32_t depth;
    dump_ref labels;
    struct {
        uint32_t serial; /* 0 once it has ended, perhaps on another thread */
        dump_ref name;
    } open[OPS_MAX_OPEN];
    uint32_t journal_end, journal_floor; /* entries before the floor belong to older ops too */
    struct journal_entry {
        dump_ref site;
        uint64_t ns;
    } journal[OPS_JOURNAL_SIZE];
};

void ops_begin_thread(struct ops *ops);
void ops_begin(struct ops *ops, shiftprof_op *op, const char *name);

/* `ops` is the calling thread's, which need not be where the op began. */
void ops_end(struct ops *ops, const shiftprof_op *op, uint64_t end_ns);

/* A NULL `value` removes the label. */
void ops_set_label(struct ops *ops, const char *key, const char *value);

/* Adds time at a site to the journal. */
void ops_note(struct ops *ops, dump_ref site, uint64_t ns);

/* The name of the innermost op that is still open, or 0. */
static inline dump_ref ops_current(struct ops *ops)
{
    for (unsigned tries = 0; ops->depth > 0 && tries < OPS_MAX_OPEN; tries++, ops->depth--)
        if (LOAD(ops->open[(ops->depth - 1) % OPS_MAX_OPEN].serial))
            return ops->open[(ops->depth - 1) % OPS_MAX_OPEN].name;
    ops->depth = 0;
    return 0;
}
