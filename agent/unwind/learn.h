/* Gets the rule for an address out of libunwind.
 *
 * libunwind's own local unwinder takes the loader's lock, keeps a pipe open, and replaces the
 * C++ runtime's symbols. So its generic library is loaded privately and shown a made-up process,
 * in which every register and stack word has a value that says where it came from. One step in
 * that process reveals the rule. */
#pragma once

#include "unwind/modules.h"
#include "unwind/rule.h"

/* For the constructor only. Without libunwind every rule is guessed. */
bool learn_start(void);

/* Whether libunwind is being set up, and so would be the one to ask for a pipe. */
bool learn_is_starting(void);

/* For the workshop only. */
struct rule learn_rule(const struct module *module, uintptr_t pc);
