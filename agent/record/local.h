/* The agent's thread-local data. It comes out of every thread's stack, so it holds only what the
 * wrappers' quickest paths need. */
#pragma once

#include "base/basics.h"

enum {
    LOCAL_MOST_HELD = 6
};

struct held_locks {
    uint32_t count;
    uintptr_t locks[LOCAL_MOST_HELD];
};

/* `inside` and `busy` hold the address of a stack frame rather than a flag. A call made from
 * further out than that frame shows that it was left by longjmp or an exception. */
struct local {
    uintptr_t inside; /* the outermost wrapped call in progress, or 0 */
    uintptr_t busy;   /* the agent's bookkeeping in progress, which is not re-entrant, or 0 */
    struct thread *thread;
    int64_t calls_to_probe[2]; /* allocations and frees; above 0 only with a `thread` */
    uint64_t allocated_bytes;
    struct held_locks held;
    bool has_ended; /* or cannot be recorded */
    bool has_vforked, leaves_after_fork;
    bool blocks_sigprof; /* as far as the program knows, but not for real */
};

extern __thread struct local local;

/* Where a wrapper was called from. Cheap, and nearly as telling as a whole call path. */
struct caller {
    uintptr_t frame, address;
};

#define CALLER_FRAME() ((uintptr_t)__builtin_dwarf_cfa())
#define CALLER() ((struct caller){CALLER_FRAME(), (uintptr_t)__builtin_return_address(0)})
