/* Gives names to the addresses in one run directory's dumps. It never fails: an address that
 * cannot be named is called MODULE+0xOFFSET, and a warning says why. */
#pragma once

#include "base/error.h"
#include "model/stack.h"

/* A module as the agent saw it. Strings come from a dump, so are untrusted and may be anything. */
struct module_identity {
    const char *path;     /* absolute, or "[vdso]" */
    const char *build_id; /* hexadecimal, or NULL */
    const char *key;      /* its name in DIRECTORY/binaries: the build id, or "SIZE-MTIME_NS" */
};

struct symbolizer;
struct module;

/* `warnings` must outlive the symbolizer. */
struct symbolizer *symbolizer_create(const char *directory, GPtrArray *warnings);
void symbolizer_destroy(struct symbolizer *symbolizer);

/* Cheap: no file is opened until a name is asked for. The symbolizer owns the result. */
struct module *symbolizer_module(struct symbolizer *symbolizer,
                                 const struct module_identity *identity);

/* Pushes the function at `address`, then those inlined into it there. Addresses are the ELF
 * file's own, and lie inside an instruction: for a caller, the return address less one. */
const struct stack *module_push_frames(struct module *module, const struct stack *caller,
                                       uint64_t address);

/* If `address` is the last byte of a direct call to a function of the same module, and
 * `callee_address` (0 if the next frame is in another module) is not in that function, then it
 * left by a tail call: pushes it. Otherwise returns `caller`. */
const struct stack *module_push_tail_caller(struct module *module, const struct stack *caller,
                                            uint64_t address, uint64_t callee_address);

/* The same for a call into another module, where a runtime's public function has jumped to code
 * that is stripped. */
const struct stack *module_push_import(struct module *module, const struct stack *caller,
                                       uint64_t address, struct module *library,
                                       uint64_t callee_address);

/* The variable at `address` ("store_mutex", "table+0x40"), or NULL. */
const char *module_variable(struct module *module, uint64_t address);

/* The compiler and flags that built the module, or NULL. */
const char *module_compiler(struct module *module);

/* Whether Go's toolchain linked the module. */
bool module_is_go(struct module *module);

/* Pushes code outside every module: named by the process's perf map, or else "[jit]". */
const struct stack *symbolizer_push_generated(struct symbolizer *symbolizer, int pid,
                                              const struct stack *caller, uint64_t address);

/* Stores every answer given so far in the directory, for machines without the binaries. */
bool symbolizer_seal(struct symbolizer *symbolizer, GError **error);
