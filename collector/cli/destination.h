/* Where a command writes a file for the user. It never replaces a recording or an input. */
#pragma once

#include "cli/command.h"

/* Whether destination_open() can be expected to succeed. It touches nothing. */
bool destination_check(const struct arguments *arguments, const char *path, GError **error);

/* Output is gathered, so that a file is replaced whole or not at all. */
struct destination {
    FILE *out;
    const char *path; /* NULL for standard output */
    char *bytes;
    size_t size;
};

/* To standard output if `path` is NULL or "-". */
bool destination_open(struct destination *destination, const struct arguments *arguments,
                      const char *path, GError **error);
bool destination_close(struct destination *destination, GError **error);
