#include "context/call_names.h"

#include "dump/totals.h"
#include "state/process.h"

dump_ref call_names_store(enum call call)
{
    /* The dump's generation in the high half, and the reference in the low. */
    static uint64_t stored[CALL_COUNT];
    uint64_t entry = LOAD(stored[call]);
    if (UNLIKELY(entry >> 32 != process.generation)) {
        entry =
            (uint64_t)process.generation << 32 | totals_text(call_symbol(call), PRIORITY_ESSENTIAL);
        STORE(stored[call], entry);
    }
    return (dump_ref)entry;
}
