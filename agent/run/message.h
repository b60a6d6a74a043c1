#pragma once

/* Writes one line to standard error: "shiftprof: " and the parts, which end with NULL. Only for
 * the start of a program: later, descriptor 2 may be anything. */
void message_print(const char *first, ...) __attribute__((sentinel));
