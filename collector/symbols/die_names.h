/* What DWARF calls functions and source files. Results are names (base/name.h). */
#pragma once

#include "symbols/demangle.h"

#include <elfutils/libdw.h>

/* The full name of a function's entry, as demangle() would give it from its symbol. The name is
 * NULL if there is none. `language` is that of the unit that holds the code. */
struct demangled die_function_name(Dwarf_Die *function, int language);

/* The absolute path that DW_AT_decl_file or DW_AT_call_file refers to, or NULL. */
const char *die_file(Dwarf_Die *die, unsigned attribute_name);

/* The absolute form of a path from the file table of `unit`. NULL stays NULL. */
const char *die_absolute_path(Dwarf_Die *unit, const char *path);

/* The value of a numeric attribute, or 0. */
unsigned die_number(Dwarf_Die *die, unsigned attribute_name);

/* The value of a string attribute, which is not a name, or NULL. */
const char *die_string(Dwarf_Die *die, unsigned attribute_name);
