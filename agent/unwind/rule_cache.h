/* Unwind rules by address. Read without a lock, and written from the scratch stack. */
#pragma once

#include "unwind/rule.h"

bool rule_cache_start(void);

/* Returns false if the rule is not cached, and the scratch stack is not free to evaluate it. */
bool rule_cache_get(uintptr_t pc, struct rule *rule);
