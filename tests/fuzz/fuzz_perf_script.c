/* Reads anything as perf script's text. */
#include "importing.h"

#include "input/import/perf_script.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    importing_check(perf_script_import, data, size);
    return 0;
}
