/* The stubs through which a module calls dynamic symbols. They have no symbols of their own. */
#pragma once

#include "symbols/elf_file.h"

#define PLT_SUFFIX "@plt" /* ends a stub's name */

struct plt_stub {
    const char *symbol;  /* mangled; NULL if the stub does not say */
    uint64_t definition; /* where this same module defines the symbol, or 0 */
};

struct plt;

/* `file` must outlive the result. */
struct plt *plt_create(const struct elf_file *file);
void plt_destroy(struct plt *plt);

/* The symbol that a GOT slot is for. */
struct plt_stub plt_describe_slot(struct plt *plt, uint64_t slot);

/* Whether `address` is in a stub. */
bool plt_find(struct plt *plt, uint64_t address, struct plt_stub *stub);
