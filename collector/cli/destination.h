/* Where a command writes a file for the user. It never replaces a recording or an input. */
#pragma once

#include "cli/command.h"

/* Whether destination_open() can be expected to succeed. It touches nothing. */
bool destination_check(const struct arguments *arguments, const char *path, GError **error);

/* Standard output if `path` is NULL or "-". */
FILE *destination_open(const struct arguments *arguments, const char *path, GError **error);

/* Closes what destination_open() gave for `path`, and reports any write to it that failed. */
bool destination_close(FILE *out, const char *path, GError **error);
