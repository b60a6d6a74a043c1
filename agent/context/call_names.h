/* The names of wrapped calls, each written to the dump when it is first needed. */
#pragma once

#include "dump/file.h"
#include "libc/calls.h"

dump_ref call_names_store(enum call call);

/* For a new dump. */
void call_names_forget_all(void);
