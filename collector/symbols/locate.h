/* Finds the files that describe a module, on this machine or else through debuginfod. Each is
 * checked to be of the very build that was recorded. All return NULL if there is none. */
#pragma once

#include "symbols/elf_file.h"
#include "symbols/symbolizer.h"

/* The module itself: as kept in the run directory, or at its path. */
struct elf_file *locate_module(const char *directory, const struct module_identity *identity);

/* Its separate debug file: by build id, or by the debug link in `module`, which may be NULL. */
struct elf_file *locate_debug_file(const struct module_identity *identity,
                                   const struct elf_file *module);

/* The file of DWARF shared between modules (dwz) that `debug_file` calls `name`. */
struct elf_file *locate_shared_debug_file(const struct elf_file *debug_file, const char *name,
                                          const char *build_id);
