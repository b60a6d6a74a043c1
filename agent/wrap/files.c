/* Calls on files that need more than timing: variadic ones, and those that free a descriptor. */
#include "context/descriptors.h"
#include "unwind/cfi.h"
#include "wrap/timed.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/uio.h>

/* Where there is none, the value is rubbish that the callee ignores as well. */
#define OPTIONAL_ARGUMENT_AFTER(last)                                                              \
    ({                                                                                             \
        va_list rest;                                                                              \
        va_start(rest, last);                                                                      \
        long argument = va_arg(rest, long);                                                        \
        va_end(rest);                                                                              \
        argument;                                                                                  \
    })

#define OPEN(name, directory, parameters, arguments)                                               \
    WRAPPER(int, name, (WITHOUT_PARENTHESES parameters, int flags, ...))                           \
    {                                                                                              \
        long mode = OPTIONAL_ARGUMENT_AFTER(flags);                                                \
        uint64_t timed = TIMED_BEGIN(name);                                                        \
        int fd = NEXT(name)(WITHOUT_PARENTHESES arguments, flags, mode);                           \
        dump_ref file = timed_end_with(timed, false, fd < 0 ? NULL : path);                        \
        if (fd >= 0 && file)                                                                       \
            descriptors_note_open(fd, (directory) == AT_FDCWD || *path == '/' ? file : 0, flags);  \
        else                                                                                       \
            descriptors_forget(fd);                                                                \
        return fd;                                                                                 \
    }

OPEN(open, AT_FDCWD, (const char *path), (path))
OPEN(open64, AT_FDCWD, (const char *path), (path))
OPEN(openat, base, (int base, const char *path), (base, path))
OPEN(openat64, base, (int base, const char *path), (base, path))

/* Journals are often renamed while they are open. */
#define RENAME(name, parameters, arguments)                                                        \
    WRAPPER(int, name, parameters)                                                                 \
    {                                                                                              \
        uint64_t timed = TIMED_BEGIN(name);                                                        \
        int result = NEXT(name) arguments;                                                         \
        timed_end_with(timed, false, result == 0 ? to : NULL);                                     \
        descriptors_forget_all();                                                                  \
        return result;                                                                             \
    }

RENAME(rename, (const char *from, const char *to), (from, to))
RENAME(renameat, (int from_base, const char *from, int base, const char *to),
       (from_base, from, base, to))
RENAME(renameat2, (int from_base, const char *from, int base, const char *to, unsigned flags),
       (from_base, from, base, to, flags))

#define FCNTL(name)                                                                                \
    WRAPPER(int, name, (int fd, int command, ...))                                                 \
    {                                                                                              \
        long detail = OPTIONAL_ARGUMENT_AFTER(command);                                            \
        bool may_block = command == F_SETLKW || command == F_OFD_SETLKW;                           \
        uint64_t timed = may_block ? TIMED_BEGIN_ON_FD(name, fd) : 0;                              \
        int result = NEXT(name)(fd, command, detail);                                              \
        timed_end(timed);                                                                          \
        return result;                                                                             \
    }

FCNTL(fcntl)
FCNTL(fcntl64)

#define WRITE_WITH_FLAGS(name)                                                                     \
    WRAPPER(ssize_t, name, (int fd, const void *parts, int count, off_t at, int flags))            \
    {                                                                                              \
        struct call_request request = REQUEST(name, .fd = fd, .writes = true);                     \
        if (flags & (RWF_SYNC | RWF_DSYNC) && process_wraps(STATE_FSYNC))                          \
            request.state = STATE_FSYNC;                                                           \
        uint64_t timed = timed_begin(request, CALLER());                                           \
        ssize_t result = NEXT(name)(fd, parts, count, at, flags);                                  \
        timed_end(timed);                                                                          \
        return result;                                                                             \
    }

WRITE_WITH_FLAGS(pwritev2)
WRITE_WITH_FLAGS(pwritev64v2)

WRAPPER(void, sync, (void))
{
    uint64_t timed = TIMED_BEGIN(sync);
    NEXT(sync)();
    timed_end(timed);
}

WRAPPER(int, close, (int fd))
{
    uint64_t timed = TIMED_BEGIN(close);
    descriptors_forget(fd);
    int result = NEXT(close)(fd);
    timed_end(timed);
    return result;
}

WRAPPER(int, close_range, (unsigned first, unsigned last, int flags))
{
    descriptors_forget_all();
    return NEXT(close_range)(first, last, flags);
}

WRAPPER(void, closefrom, (int first))
{
    descriptors_forget_all();
    NEXT(closefrom)(first);
}

WRAPPER(int, dup2, (int from, int to))
{
    int result = NEXT(dup2)(from, to);
    descriptors_forget(to);
    return result;
}

WRAPPER(int, dup3, (int from, int to, int flags))
{
    int result = NEXT(dup3)(from, to, flags);
    descriptors_forget(to);
    return result;
}

/* Not by fileno, which sets errno for a stream in memory. */
WRAPPER(int, fclose, (FILE * stream))
{
    if (stream)
        descriptors_forget(stream->_fileno);
    return NEXT(fclose)(stream);
}

#define REOPEN(name)                                                                               \
    WRAPPER(FILE *, name, (const char *path, const char *mode, FILE *stream))                      \
    {                                                                                              \
        if (stream)                                                                                \
            descriptors_forget(stream->_fileno);                                                   \
        return NEXT(name)(path, mode, stream);                                                     \
    }

REOPEN(freopen)
REOPEN(freopen64)

WRAPPER(int, pclose, (FILE * stream))
{
    if (stream)
        descriptors_forget(stream->_fileno);
    uint64_t timed = TIMED_BEGIN(pclose);
    int result = NEXT(pclose)(stream);
    timed_end(timed);
    return result;
}

WRAPPER(int, closedir, (DIR * directory))
{
    if (directory)
        descriptors_forget(dirfd(directory));
    return NEXT(closedir)(directory);
}

/* libunwind opens a pipe as it starts, for a check that the agent never uses. Closing it later
 * would leave libunwind holding numbers that the program reuses; refused, it holds none. */
WRAPPER(int, pipe2, (int ends[2], int flags))
{
    if (!cfi_is_starting())
        return NEXT(pipe2)(ends, flags);
    errno = EMFILE;
    return -1;
}

GLIBC_ADDED_IN(close_range, "2.34");
GLIBC_ADDED_IN(closefrom, "2.34");
