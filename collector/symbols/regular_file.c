#include "symbols/regular_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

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

/* Stops early without complaint if the file has shrunk. */
static char *read_bytes(int fd, size_t wanted, size_t *size)
{
    g_autofree char *bytes = g_malloc(wanted + 1);
    for (*size = 0; *size < wanted;) {
        ssize_t count = read(fd, bytes + *size, wanted - *size);
        if (count == 0)
            break;
        if (count > 0)
            *size += count;
        else if (errno != EINTR)
            return NULL;
    }
    bytes[*size] = '\0';
    return g_steal_pointer(&bytes);
}

char *regular_file_read(const char *path, size_t size_limit, size_t *size, struct stat *status)
{
    int fd = regular_file_open(path, status);
    if (fd < 0)
        return NULL;
    bool fits = (uint64_t)status->st_size <= size_limit;
    char *bytes = fits ? read_bytes(fd, status->st_size, size) : NULL;
    int cause = fits ? errno : EFBIG;
    close(fd);
    errno = cause;
    return bytes;
}
