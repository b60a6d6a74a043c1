/* Opens files whose paths come from a recording or a binary, and so may name anything. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

/* A descriptor for reading, or -1 with errno set. A FIFO or a device is never opened. */
int regular_file_open(const char *path, struct stat *status);

/* The file's bytes and a NUL after them, or NULL with errno set: EFBIG past `size_limit`. */
char *regular_file_read(const char *path, size_t size_limit, size_t *size, struct stat *status);
