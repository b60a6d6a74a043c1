/* Tells the program's own code from its runtime: libc, the language's library, the allocator and
 * the agent. Time in the runtime is blamed on the nearest caller outside it. */
#pragma once

#include <stdbool.h>

/* "liblzma" for "/usr/lib/liblzma.so.5", as a name (base/name.h). */
const char *module_short_name(const char *path);

bool runtime_is_agent(const char *module_path);
bool runtime_has_module(const char *module_path);

/* For code that was inlined or linked into the program. `function` is a demangled name. */
bool runtime_has_function(const char *function, bool is_rust);
bool runtime_has_source_file(const char *path);
