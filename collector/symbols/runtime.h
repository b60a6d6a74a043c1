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

/* Whether a package installed it, by the look of its path. */
bool module_is_systems(const char *path);

/* An interpreter or a virtual machine. The lists hold shell patterns. */
struct engine {
    const char *advice; /* how to make it name a script's functions */
    const char *const *modules;
    const char *const *loops;   /* what stands on the stack for a function that it does not name */
    const char *const *library; /* the generated code that comes with it: by file, else by name */
};

/* The engine that a module is part of, or NULL. `module_path` is a name, or NULL. */
const struct engine *runtime_engine(const char *module_path);

bool engine_runs_script_in(const struct engine *engine, const char *function);
bool engine_has_library(const struct engine *engine, const char *function, const char *file);
