/* Messages that do not end a command. */
#pragma once

#include <glib.h>

/* Writes "shiftprof: MESSAGE" to standard error, with control characters made harmless. */
void notice(const char *format, ...) G_GNUC_PRINTF(1, 2);
