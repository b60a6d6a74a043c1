/* Reads a function's name as another tool printed it: a debugger, a profiler or a JIT compiler. */
#pragma once

#include "symbols/answers.h"

/* The name that a recording would give that function, with any file and line that `text` holds.
 * Text of no known form is kept: in Go's names or a script's, dots and digits mean something. */
struct answer_item printed_name_parse(const char *text);
