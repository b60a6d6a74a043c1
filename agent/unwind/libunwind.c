#include "unwind/libunwind.h"

#include "arch/arch.h"
#include "base/text.h"
#include "libc/glibc.h"

struct libunwind libunwind;

static void *find_function(void *library, const char *name)
{
    char buffer[64];
    struct text symbol = TEXT_IN(buffer);
    text_add(&symbol, arch.unwind_prefix);
    text_add(&symbol, name);
    return dlsym(library, symbol.start);
}

bool libunwind_load(void)
{
    void *library = dlopen(arch.unwind_library, RTLD_NOW | RTLD_LOCAL);
    return library && (libunwind.create_addr_space = find_function(library, "create_addr_space")) &&
           (libunwind.set_caching_policy = find_function(library, "set_caching_policy")) &&
           (libunwind.init_remote = find_function(library, "init_remote")) &&
           (libunwind.step = find_function(library, "step")) &&
           (libunwind.get_reg = find_function(library, "get_reg")) &&
           (libunwind.search_unwind_table = find_function(library, "dwarf_search_unwind_table"));
}
