/* Reads anything as a pprof file. */
#include "importing.h"

#include "input/import/pprof.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    importing_check(pprof_import, data, size);
    return 0;
}
