/* The kernel, without libc in between: these keep errno, are safe in a signal handler, are no
 * cancellation points, and never reach a wrapper. Failures are returned as -errno. */
#pragma once

#include "arch/arch.h"
#include "base/basics.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>

#define OS_CALL(...) OS_CALL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define OS_CALL_PADDED(number, a, b, c, d, e, f, ...)                                              \
    arch_syscall(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

/* Of any supported processor. */
enum {
    OS_SMALLEST_PAGE = 4 << 10,
    OS_LARGEST_PAGE = 64 << 10,
};

static inline uint64_t os_nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec;
}

static inline struct timespec os_timespec(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / SECOND), (long)(ns % SECOND)};
}

/* A system call. 0 on failure. */
uint64_t os_clock(clockid_t clock);

/* The CPU-time clock of any thread of this process. */
clockid_t os_thread_clock(int tid);

/* Zeros, committed only when touched. NULL on failure. */
void *os_map_private(size_t size);

/* Maps a file for reading and writing: at `*mapping` with MAP_FIXED, and otherwise sets that. */
int os_map_file(void **mapping, size_t size, int flags, int fd);

struct os_faults {
    uint64_t minor, major;
};

/* The calling thread's page faults so far. */
struct os_faults os_faults(void);

/* Finds room on disk for mapped pages. To touch one that has none would raise SIGBUS. */
int os_reserve_pages(void *start, size_t size);

/* With O_CLOEXEC, and mode 0600 if it creates. */
int os_open(int directory, const char *path, int flags);
void os_close(int fd);

/* Reads what fits, and ends it with a zero byte. Returns the length, 0 on failure. */
size_t os_read_file(const char *path, char *buffer, size_t size);
size_t os_read_link(const char *path, char *buffer, size_t size);

/* The soft limit on a resource. */
uint64_t os_limit(int resource);

/* The most bytes that a file may have before the kernel raises SIGXFSZ. */
static inline uint64_t os_file_size_limit(void)
{
    return os_limit(RLIMIT_FSIZE);
}

/* Whether the 8 bytes at `address` can be read. */
bool os_is_readable(uintptr_t address);

/* Returns the mask to restore. */
uint64_t os_block_signals(void);
void os_restore_signals(uint64_t mask);

static inline uint64_t os_signal_bit(int number)
{
    return 1ULL << (number - 1);
}
