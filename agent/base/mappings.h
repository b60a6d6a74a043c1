/* What the kernel has mapped at an address. */
#pragma once

#include "base/text.h"

struct mapping {
    uintptr_t start, end;
    uint64_t offset, device, inode;
    bool is_shared;
};

/* Reads /proc/self/maps, with some kilobytes of stack. Adds the file's path, if any, to `path`. */
bool mappings_find(uintptr_t address, struct mapping *mapping, struct text *path);
