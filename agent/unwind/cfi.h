/* Has libunwind evaluate the call frame information (CFI) for an address into a rule.
 *
 * libunwind's own local unwinder takes the loader's lock, keeps a pipe open, and replaces the
 * C++ runtime's symbols. So its generic library is loaded privately and run symbolically: in an
 * address space where every register and stack word has a value that says where it came from.
 * One step there reveals the rule. */
#pragma once

#include "unwind/modules.h"
#include "unwind/rule.h"

/* For the constructor only. Returns false, and every rule is guessed, unless libunwind is there and
 * passes a self-test. */
bool cfi_start(void);

/* Whether libunwind is being set up, and so would be the one to ask for a pipe. */
bool cfi_is_starting(void);

/* For the scratch stack only. */
struct rule cfi_evaluate(const struct module *module, uintptr_t pc);
