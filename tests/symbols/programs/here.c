#include "here.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

static void print_address(const char *kind, const char *address)
{
    Dl_info info;
    struct link_map *module;
    if (!dladdr1(address, &info, (void **)&module, RTLD_DL_LINKMAP))
        abort();
    char *path = realpath(*module->l_name ? module->l_name : "/proc/self/exe", NULL);
    printf("%s %s %#lx\n", path, kind, (unsigned long)address - module->l_addr);
    fflush(stdout);
    free(path);
}

KEPT void print_path(void)
{
    enum {
        DEEPEST = 64
    };
    void *returns[DEEPEST];
    for (int i = backtrace(returns, DEEPEST) - 1; i > 0; i--)
        print_address("frame", (const char *)returns[i] - 1);
}

void print_variable(const void *variable)
{
    print_address("variable", variable);
}
