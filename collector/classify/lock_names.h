#pragma once

#include "model/run.h"

/* Names each lock that has no variable after the code that uses it, which, unlike its address,
 * is the same in the next run. */
void lock_names_assign(struct run *run);
