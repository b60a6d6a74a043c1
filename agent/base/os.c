#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

uint64_t os_clock(clockid_t clock)
{
    struct timespec time = {0};
    OS_CALL(SYS_clock_gettime, clock, &time);
    return os_nanoseconds(time);
}

clockid_t os_thread_clock(int tid)
{
    enum {
        PER_THREAD_SCHEDULER_CLOCK = 6
    };
    return (clockid_t)(~(unsigned)tid << 3 | PER_THREAD_SCHEDULER_CLOCK);
}

int os_map_file(void **mapping, size_t size, int flags, int fd)
{
    void *address = flags & MAP_FIXED ? *mapping : NULL;
    long result = OS_CALL(SYS_mmap, address, size, PROT_READ | PROT_WRITE, flags, fd, 0);
    if (result >= 0)
        *mapping = (void *)result;
    return result < 0 ? (int)result : 0;
}

void *os_map_private(size_t size)
{
    /* A huge page would commit the whole of a sparse table. */
    enum {
        MIN_FOR_HUGE_PAGES = 1 << 20
    };
    void *memory = NULL;
    os_map_file(&memory, size, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    if (memory && size >= MIN_FOR_HUGE_PAGES)
        OS_CALL(SYS_madvise, memory, size, MADV_NOHUGEPAGE);
    return memory;
}

/* Has the kernel add 0 to a word, atomically. That fails where a write would raise SIGBUS. */
static int touch(const char *word)
{
    return (int)OS_CALL(SYS_futex, word, FUTEX_WAKE_OP_PRIVATE, 0, 0, word,
                        FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0));
}

struct os_faults os_faults(void)
{
    struct rusage usage = {0};
    OS_CALL(SYS_getrusage, RUSAGE_THREAD, &usage);
    return (struct os_faults){(uint64_t)usage.ru_minflt, (uint64_t)usage.ru_majflt};
}

int os_reserve_pages(void *start, size_t size)
{
    enum {
        ADVICE_POPULATE_WRITE = 23 /* since Linux 5.14, and refused by some sandboxes */
    };
    int result = (int)OS_CALL(SYS_madvise, start, size, ADVICE_POPULATE_WRITE);
    if (result != 0 && result != -EFAULT) {
        result = 0;
        for (size_t offset = 0; offset < size && result >= 0; offset += OS_SMALLEST_PAGE)
            result = touch((char *)start + offset);
    }
    return result == -EFAULT ? -ENOSPC : result < 0 ? result : 0;
}

int os_open(int directory, const char *path, int flags)
{
    return (int)OS_CALL(SYS_openat, directory, path, flags | O_CLOEXEC, 0600);
}

void os_close(int fd)
{
    if (fd >= 0)
        OS_CALL(SYS_close, fd);
}

size_t os_read_file(const char *path, char *buffer, size_t size)
{
    int fd = os_open(AT_FDCWD, path, O_RDONLY);
    long length = fd < 0 ? 0 : OS_CALL(SYS_read, fd, buffer, size - 1);
    os_close(fd);
    length = length < 0 ? 0 : length;
    buffer[length] = '\0';
    return (size_t)length;
}

size_t os_read_link(const char *path, char *buffer, size_t size)
{
    long length = OS_CALL(SYS_readlinkat, AT_FDCWD, path, buffer, size - 1);
    length = length < 0 ? 0 : length;
    buffer[length] = '\0';
    return (size_t)length;
}

uint64_t os_limit(int resource)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    OS_CALL(SYS_prlimit64, 0, resource, NULL, &limit);
    return limit.rlim_cur;
}

/* The kernel copies the mask in before it rejects the operation. No sandbox forbids this call,
 * which cannot be said of process_vm_readv. */
bool os_is_readable(uintptr_t address)
{
    enum {
        NO_SUCH_OPERATION = -1
    };
    return OS_CALL(SYS_rt_sigprocmask, NO_SUCH_OPERATION, address, NULL, sizeof(uint64_t)) ==
           -EINVAL;
}

uint64_t os_block_signals(void)
{
    uint64_t all = UINT64_MAX, before = 0;
    OS_CALL(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
    return before;
}

void os_restore_signals(uint64_t mask)
{
    OS_CALL(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}
