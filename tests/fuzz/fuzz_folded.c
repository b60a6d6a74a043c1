/* Reads anything as folded stacks. */
#include "importing.h"

#include "input/import/folded.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    importing_check(folded_import, data, size);
    return 0;
}
