/* A module's DWARF: inlined functions, source lines and the compiler. Only the units and functions
 * that are asked about are read, each once. */
#pragma once

#include "symbols/elf_file.h"

struct debug_info;

/* `file` must outlive the result. Damaged DWARF gives no answers, and a caveat. */
struct debug_info *debug_info_create(const struct elf_file *file);
void debug_info_destroy(struct debug_info *info);

/* Fills the empty `items` (symbols/answers.h) with the function at `address` and those inlined
 * there. The first one's name is NULL if only its line is known; there are none if nothing is. */
void debug_info_find_code(struct debug_info *info, uint64_t address, GArray *items);

/* The compiler and flags of the unit that defines main(), or else of the first; or NULL. */
const char *debug_info_compiler(struct debug_info *info, uint64_t main_address);

/* A clause that says what was missing for the answers so far, or NULL. */
const char *debug_info_caveat(const struct debug_info *info);
