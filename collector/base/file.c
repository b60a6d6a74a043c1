#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

void fd_close(int *fd)
{
    int cause = errno;
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
    errno = cause;
}

void fd_keep_only(int fd)
{
    dup2(fd, STDIN_FILENO);
    g_autoptr(GPtrArray) paths = directory_list("/proc/self/fd", "[1-9]*");
    for (unsigned i = 0; i < paths->len; i++)
        close((int)g_ascii_strtoll(strrchr(paths->pdata[i], '/') + 1, NULL, 10));
    for (int low = STDOUT_FILENO; low <= fd; low++) /* there may be no /proc */
        close(low);
}

int regular_file_open(const char *path, struct stat *status)
{
    if (stat(path, status) != 0)
        return -1;
    if (S_ISREG(status->st_mode)) {
        /* The path may have changed since: so do not block, and look again. */
        int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        if (fd < 0 || (fstat(fd, status) == 0 && S_ISREG(status->st_mode)))
            return fd;
        close(fd);
    }
    errno = EINVAL;
    return -1;
}

char *regular_file_read(const char *path, size_t size_limit, size_t *size, struct stat *status)
{
    AUTO_CLOSE int fd = regular_file_open(path, status);
    if (fd < 0)
        return NULL;
    if ((uint64_t)status->st_size > size_limit) {
        errno = EFBIG;
        return NULL;
    }
    g_autofree char *bytes = g_malloc(status->st_size + 1);
    ssize_t count;
    for (*size = 0; (count = read(fd, bytes + *size, status->st_size - *size)) > 0;)
        *size += count;
    bytes[*size] = '\0';
    return count == 0 ? g_steal_pointer(&bytes) : NULL;
}

ssize_t regular_file_read_start(const char *path, void *buffer, size_t size)
{
    AUTO_CLOSE int fd = regular_file_open(path, &(struct stat){0});
    return fd < 0 ? -1 : read(fd, buffer, size);
}

bool file_replace(const char *path, const char *bytes, size_t size, int mode, GError **error)
{
    /* A new file is not synced, so that a launch's notes do not disturb the disk for the next. */
    int flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    g_autoptr(GError) problem = NULL;
    return g_file_set_contents_full(path, bytes, (gssize)size, flags, mode, &problem) ||
           fail(error, "cannot write %s: %s.", path, problem->message);
}

GPtrArray *directory_list(const char *directory, const char *glob)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_pattern_match_simple(glob, name))
            g_ptr_array_add(paths, g_build_filename(directory, name, NULL));
    return paths;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

void directory_remove(const char *directory)
{
    enum {
        MOST_OPEN = 8
    };
    nftw(directory, remove_entry, MOST_OPEN, FTW_DEPTH | FTW_PHYS);
}
