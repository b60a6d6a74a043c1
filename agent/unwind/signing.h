/* On aarch64, a function that signs its return address says so with a CFI opcode of its own. Before
 * 1.7, libunwind gives up at that opcode and guesses. The walk strips signatures by itself, so the
 * opcode is found here, and libunwind is shown DW_CFA_nop in its place. */
#pragma once

#include "unwind/modules.h"

struct signing_opcodes {
    unsigned count;
    uintptr_t addresses[64];
};

/* In the FDE at `fde`, which describes the function at `function`. */
void signing_find(struct signing_opcodes *opcodes, const struct module *module, uintptr_t fde,
                  uintptr_t function);

/* `word` was read from `address`. */
uintptr_t signing_hide(const struct signing_opcodes *opcodes, uintptr_t address, uintptr_t word);
