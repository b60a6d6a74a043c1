/* Files and directories. Paths may come from a recording or a binary, and so may name anything. */
#pragma once

#include "base/error.h"

#include <sys/stat.h>

/* Closes `*fd` unless it is -1, and sets it to that. Leaves errno alone. */
void fd_close(int *fd);
#define AUTO_CLOSE __attribute__((cleanup(fd_close)))

/* For a forked helper: makes `fd` its standard input, and closes all else, which may be a pipe that
 * somebody reads, or a lock. */
void fd_keep_only(int fd);

/* A descriptor for reading, or -1 with errno set: EINVAL for a FIFO or a device. */
int regular_file_open(const char *path, struct stat *status);

/* The file's bytes and a NUL after them, or NULL with errno set: EFBIG past `size_limit`. */
char *regular_file_read(const char *path, size_t size_limit, size_t *size, struct stat *status);

/* Reads what fits of a regular file's start. Returns the length, or -1 with errno set. */
ssize_t regular_file_read_start(const char *path, void *buffer, size_t size);

/* Replaces the file atomically. A symbolic link in its place is not followed. */
bool file_replace(const char *path, const char *bytes, size_t size, int mode, GError **error);

/* A new array of the paths of the entries that match a glob; empty if it cannot be read. */
GPtrArray *directory_list(const char *directory, const char *glob);

/* With all that is in it. Links are not followed. */
void directory_remove(const char *directory);
