/* The files behind modules. People record, rebuild and record again, so the run directory keeps
 * each one that is not the system's. For the scratch stack only: these use large buffers. */
#pragma once

#include "base/text.h"

#include <link.h>

/* `loader_name` may be empty or relative; `address` is anywhere in the module's first segment. */
void binaries_find_path(struct text *path, const char *loader_name, uintptr_t address);

/* What tells this build from another: its build id, or else its size and time. */
void binaries_add_key(struct text *key, const char *path, const char *build_id);

struct loaded_segments {
    const ElfW(Phdr) * headers;
    unsigned count;
    uintptr_t bias;
};

void binaries_keep(const char *path, const char *key, const struct loaded_segments *loaded,
                   bool program_is_running);
