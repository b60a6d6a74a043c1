#include "sample/task_clock.h"

#include "base/os.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>

/* Linux 5.13's remove_on_exec, which older headers lack. The flags are the word after read_format.
 */
static void set_remove_on_exec(struct perf_event_attr *event)
{
    enum {
        BIT = 36
    };
    ((unsigned char *)(&event->read_format + 1))[BIT / 8] |= 1 << BIT % 8;
}

void *task_clock_open(int tid, uint64_t period_ns)
{
    /* An inherited filter, such as systemd's, may kill for perf_event_open. */
    if (OS_CALL(SYS_prctl, PR_GET_SECCOMP) != 0)
        return NULL;
    struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .sample_period = period_ns,
                                    .exclude_kernel = true,
                                    .exclude_hv = true};
    set_remove_on_exec(&event);
    int fd = (int)OS_CALL(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    void *page = NULL;
    if (fd >= 0 && OS_CALL(SYS_fcntl, fd, F_SETSIG, SIGPROF) == 0 &&
        OS_CALL(SYS_fcntl, fd, F_SETOWN_EX, (&(struct f_owner_ex){F_OWNER_TID, tid})) == 0 &&
        os_map_file(&page, getauxval(AT_PAGESZ), MAP_SHARED, fd) == 0)
        OS_CALL(SYS_fcntl, fd, F_SETFL, O_ASYNC);
    os_close(fd);
    return page;
}

void task_clock_close(void *page)
{
    if (page)
        OS_CALL(SYS_munmap, page, getauxval(AT_PAGESZ));
}

void task_clock_discard_pending(void)
{
    uint64_t only = os_signal_bit(SIGPROF);
    siginfo_t signal = {0};
    if (OS_CALL(SYS_rt_sigtimedwait, &only, &signal, &(struct timespec){0}, sizeof only) > 0 &&
        !task_clock_sent(&signal))
        OS_CALL(SYS_rt_tgsigqueueinfo, OS_CALL(SYS_getpid), OS_CALL(SYS_gettid), SIGPROF, &signal);
}

uint64_t task_clock_kernel_ns(void)
{
    /* The kernel's CPUCLOCK_PROF and CPUCLOCK_VIRT, of the calling thread. */
    enum {
        USER_AND_KERNEL = -4,
        USER = -3
    };
    uint64_t both_ns = os_clock(USER_AND_KERNEL);
    return both_ns - min(os_clock(USER), both_ns);
}
