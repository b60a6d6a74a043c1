/* Takes any text as a symbol, and as a name that is already demangled. */
#include "symbols/demangle.h"
#include "symbols/printed_name.h"
#include "symbols/runtime.h"

#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *symbol = g_strndup((const char *)data, size);
    struct demangled function = demangle(symbol);
    g_assert_true(g_utf8_validate(function.name, -1, NULL));
    runtime_has_function(function.name, function.is_rust);
    demangle_simplify(symbol);
    printed_name_parse(symbol);
    return 0;
}
