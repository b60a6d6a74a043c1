/* The agent's thread-local data. It comes out of every thread's stack, so it holds only what the
 * wrappers' quickest paths need. */
#pragma once

#include "base/basics.h"

enum {
    LOCAL_MOST_HELD = 6
};

/* `inside` and `busy` hold the address of a stack frame rather than a flag. A call made from
 * further out than that frame shows that it was left by longjmp or an exception. */
struct local {
    uintptr_t inside; /* the outermost wrapped call in progress, or 0 */
    uintptr_t busy;   /* the agent's bookkeeping in progress, which is not re-entrant, or 0 */
    struct thread *thread;
    int64_t calls_to_probe[2]; /* allocations and frees; above 0 only with a `thread` */
    uint64_t allocated_bytes;
    uint32_t held_count;
    uintptr_t held[LOCAL_MOST_HELD];
    bool has_ended; /* or cannot be recorded */
    bool has_vforked, leaves_after_fork;
    bool blocks_sigprof; /* as far as the program knows */
};

extern __thread struct local local;

/* Where a wrapper was called from. Cheap, and nearly as telling as a whole call path. */
struct caller {
    uintptr_t frame, address;
};

#define CALLER_FRAME() ((uintptr_t)__builtin_dwarf_cfa())
#define CALLER() ((struct caller){CALLER_FRAME(), (uintptr_t)__builtin_return_address(0)})
