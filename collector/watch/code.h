/* The executables and libraries of watched processes, with their unwind tables. */
#pragma once

#include "symbols/elf_file.h"

#include <elfutils/libdw.h>

struct code {
    struct elf_file *file;
    bool is_agent;
    Dwarf_CFI *cfi;
    GHashTable *rules; /* an address to its Dwarf_Frame, or to NULL */
};

/* NULL unless `path` is an ELF file. It is shared by all processes, and lasts as long as this one.
 */
struct code *code_open(const char *path);

/* The address in the file's own terms of the byte at `offset`, or 0 if that is not loaded. */
uint64_t code_address(const struct code *code, uint64_t offset);

/* NULL if the file has no unwind rules for the address. */
Dwarf_Frame *code_rules(struct code *code, uint64_t address);
