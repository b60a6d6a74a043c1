/* Asks what the dynamic loader has at an address, without taking its lock. */
#pragma once

#include "base/basics.h"

#include <link.h>

struct loaded_object {
    uintptr_t start, end, bias;
    const unsigned char *unwind_index; /* .eh_frame_hdr, or NULL */
    const struct link_map *link;
};

struct segments {
    const ElfW(Phdr) * headers;
    unsigned count;
};

/* Before glibc 2.35 this misses dlmopen's namespaces, and the variables of libraries. */
bool loader_find(uintptr_t address, struct loaded_object *object);

/* None if its headers are not mapped. */
struct segments loader_segments(const struct loaded_object *object);
