/* The dump of this process image: a shared mapping of a sparse file, filled from the front with
 * records that never move. Any thread may add one at any time, without waiting. */
#pragma once

#include "base/os.h"

#include <shiftprof_dump.h>
#include <shiftprof_run.h>

struct dump_plan {
    const char *directory; /* absolute */
    const char *name;      /* to which a number and the suffix are added */
    uint64_t size, run_size;
    struct run_file *run;
};

INTERNAL struct dump_header *dump;

/* Creates the file, and fills its header's own fields. Returns 0 or -errno. */
int dump_create(const struct dump_plan *plan, int directory_fd);

/* In a forked child: lets go of the parent's dump. */
void dump_forget(void);

/* Counts the calling thread's faults since then as the agent's own, and not the program's. */
void dump_claim_faults(struct os_faults since);
struct os_faults dump_claimed_faults(void);

/* The most that this dump may occupy. */
uint64_t dump_size(void);

/* Whether the run has used so much of its allowance that the rest is for totals. */
bool dump_run_is_nearly_full(void);

/* A zeroed record, marked unfinished; NULL if there is no room. */
void *dump_allocate(size_t size);

/* Shows a filled record to readers. */
void dump_publish(void *record, enum dump_tag tag);

enum dump_writers {
    DUMP_SOLE_WRITER,     /* no other thread can write */
    DUMP_DETACH_OTHERS,   /* others may, and what they write from now on is discarded */
    DUMP_TOLERATE_OTHERS, /* others may, and dump_reopen() may follow: no checksums */
};

/* Ends the dump with checksums, and cuts the file to the size used. */
void dump_close(enum dump_status status, enum dump_writers writers);

/* Undoes dump_close() after an exec that failed. */
void dump_reopen(void);

static inline void *dump_at(dump_ref ref)
{
    return (char *)dump + (size_t)ref * DUMP_WORD;
}

static inline dump_ref dump_ref_of(const void *record)
{
    return record ? (dump_ref)((size_t)((const char *)record - (char *)dump) / DUMP_WORD) : 0;
}

static inline void dump_set_flag(enum dump_flag flag)
{
    if (!(LOAD(dump->flags) & flag))
        __atomic_fetch_or(&dump->flags, flag, __ATOMIC_RELAXED);
}
