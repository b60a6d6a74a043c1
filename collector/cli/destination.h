/* Where a command writes a file for the user. It never replaces a recording or an input. */
#pragma once

#include "cli/command.h"

/* Standard output if `path` is NULL or "-". */
FILE *destination_open(const struct arguments *arguments, const char *path, GError **error);

/* Closes what destination_open() gave for `path`, and reports any write to it that failed. */
bool destination_close(FILE *out, const char *path, GError **error);
