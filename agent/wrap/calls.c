#include "wrap/calls.h"

#include "base/text.h"
#include "dump/totals.h"
#include "start/process.h"

static const char *const symbols[] = {
#define NAME(name) #name,
#include "wrap/names.h"
    [CALL_FUTEX] = "futex",
};

const char *calls_symbol(enum call call)
{
    return symbols[call];
}

dump_ref calls_name_in_dump(enum call call)
{
    /* The dump's generation above, and the reference below. */
    static uint64_t known[LENGTH(symbols)];
    uint64_t entry = LOAD(known[call]);
    if (UNLIKELY(entry >> 32 != process.generation)) {
        entry = (uint64_t)process.generation << 32 | totals_text(symbols[call], NEED_ESSENTIAL);
        STORE(known[call], entry);
    }
    return (dump_ref)entry;
}
