/* Where functions begin and end, by .eh_frame_hdr: stripping leaves that in place. */
#pragma once

#include "symbols/elf_file.h"

/* Finds the start of the function that covers `address`. */
bool unwind_table_find(const struct elf_file *file, uint64_t address, uint64_t *start);
