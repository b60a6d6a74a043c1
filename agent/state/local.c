#include "state/local.h"

#include "state/process.h"

__thread struct local local;

bool local_is_vfork_child(void)
{
    if (local.has_vforked && !process_is_vfork_child())
        local.has_vforked = false;
    return local.has_vforked;
}
