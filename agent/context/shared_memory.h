/* Names an object in shared memory alike in every process, wherever each has mapped it. */
#pragma once

#include "base/basics.h"

/* 0 if the memory is private, or is not known to be shared. */
uint32_t shared_memory_id(uintptr_t address);

/* For a new dump. */
void shared_memory_forget_all(void);
