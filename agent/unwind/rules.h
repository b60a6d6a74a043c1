/* The rules learnt so far, by address. Read without a lock; written from the workshop. */
#pragma once

#include "unwind/rule.h"

bool rules_start(void);

/* Returns false if the rule is not known and cannot be learnt just now. */
bool rules_get(uintptr_t pc, struct rule *rule);
