/* The executable and libraries, each written to the dump when an address first falls in it. */
#pragma once

#include "unwind/loader.h"

struct module {
    uintptr_t start, end, bias;
    const unsigned char *unwind_index; /* .eh_frame_hdr, or NULL */
    struct segments segments;
    unsigned id;
    bool loaded, is_agent;
    bool is_initial;   /* it was there before the program began, so only dlclose can unload it */
    uint64_t identity; /* a hash of the loader's name for it and its build id */
    const char *text;  /* as in its record */
    size_t text_size;
};

enum {
    MODULES_MAX = 4096
};

/* By id. Entries are never reused. */
extern struct module modules[MODULES_MAX];

/* Registers every module loaded so far. For the constructor only. */
void modules_start(void);

/* Writes the modules registered so far into a forked child's new dump. */
void modules_write_all(void);

/* The module at `address`, registered if it is new; or NULL. For the scratch stack only. */
const struct module *modules_register(uintptr_t address);

/* The place (shiftprof_dump.h) of a variable. */
uint64_t modules_place_of(uintptr_t address);

/* Call after dlclose: notices the modules that are gone. */
void modules_recheck(void);

/* Addresses at which 8 bytes can be read. */
struct readable_range {
    uintptr_t start, size;
};

/* The readable pages of the module's segment at `address`; of size 0 if there are none. */
struct readable_range module_range_at(const struct module *module, uintptr_t address);

static inline bool module_holds(const struct module *module, uintptr_t address)
{
    return module_range_at(module, address).size;
}
