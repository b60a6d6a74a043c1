#include "context/call_names.h"

#include "dump/totals.h"

#include <string.h>

static dump_ref names[CALL_COUNT];

dump_ref call_names_store(enum call call)
{
    if (!LOAD(names[call]))
        STORE(names[call], totals_text(call_symbol(call), PRIORITY_ESSENTIAL));
    return LOAD(names[call]);
}

void call_names_forget_all(void)
{
    memset(names, 0, sizeof names);
}
