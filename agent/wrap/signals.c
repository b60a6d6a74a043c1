/* The calls that would disturb the sampler, or let the program notice it. */
#include "lifecycle/threads.h"
#include "sample/sigprof.h"
#include "unwind/scratch_stack.h"
#include "wrap/timed.h"

#include <errno.h>

static int fail_with(int error)
{
    if (error)
        errno = error;
    return error ? -1 : 0;
}

#define SIGACTION(name)                                                                            \
    WRAPPER(int, name, (int number, const struct sigaction *wanted, struct sigaction *before))     \
    {                                                                                              \
        return sigprof_is_virtual() ? sigprof_change_action(number, wanted, before)                \
                                    : NEXT(name)(number, wanted, before);                          \
    }

SIGACTION(sigaction)
SIGACTION(__sigaction)

static sighandler_t set_sigprof_handler(sighandler_t handler, unsigned flags)
{
    struct sigaction wanted = {.sa_handler = handler, .sa_flags = (int)flags}, before;
    sigprof_change_action(SIGPROF, &wanted, &before);
    return before.sa_handler;
}

#define SIGNAL(name, flags)                                                                        \
    WRAPPER(sighandler_t, name, (int number, sighandler_t handler))                                \
    {                                                                                              \
        return number == SIGPROF && handler != SIG_ERR && sigprof_is_virtual()                     \
                   ? set_sigprof_handler(handler, flags)                                           \
                   : NEXT(name)(number, handler);                                                  \
    }

SIGNAL(signal, SA_RESTART)
SIGNAL(bsd_signal, SA_RESTART)
SIGNAL(ssignal, SA_RESTART)
SIGNAL(sysv_signal, SA_RESETHAND | SA_NODEFER)
SIGNAL(__sysv_signal, SA_RESETHAND | SA_NODEFER)

WRAPPER(sighandler_t, sigset, (int number, sighandler_t handler))
{
    if (number != SIGPROF || handler == SIG_ERR || !sigprof_is_virtual())
        return NEXT(sigset)(number, handler);
    struct sigaction wanted = {.sa_handler = handler}, before;
    sigset_t only = {0}, mask_before;
    sigaddset(&only, SIGPROF);
    sigprof_change_action(SIGPROF, handler == SIG_HOLD ? NULL : &wanted, &before);
    sigprof_change_mask(handler == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, &only, &mask_before);
    return sigismember(&mask_before, SIGPROF) ? SIG_HOLD : before.sa_handler;
}

WRAPPER(int, sigignore, (int number))
{
    if (number != SIGPROF || !sigprof_is_virtual())
        return NEXT(sigignore)(number);
    set_sigprof_handler(SIG_IGN, 0);
    return 0;
}

WRAPPER(int, pthread_sigmask, (int how, const sigset_t *wanted, sigset_t *before))
{
    return sigprof_is_virtual() ? sigprof_change_mask(how, wanted, before)
                                : NEXT(pthread_sigmask)(how, wanted, before);
}

WRAPPER(int, sigprocmask, (int how, const sigset_t *wanted, sigset_t *before))
{
    /* libunwind blocks signals around its every lock, but there they are blocked already. */
    if (scratch_stack_is_current())
        return 0;
    return sigprof_is_virtual() ? fail_with(sigprof_change_mask(how, wanted, before))
                                : NEXT(sigprocmask)(how, wanted, before);
}

WRAPPER(int, sigaltstack, (const stack_t *wanted, stack_t *before))
{
    if (sigprof_is_virtual())
        sigprof_before_signal_stack(wanted);
    return fail_with(-signal_stack_change(sampler_signal_stack(), wanted, before));
}

/* gprof's runtime sets its handler inside libc, and would count the agent's ticks as its own. */
#define STARTS_PROFILER(type, name, parameters, arguments)                                         \
    WRAPPER(type, name, parameters)                                                                \
    {                                                                                              \
        threads_give_up_sigprof();                                                                 \
        return NEXT(name) arguments;                                                               \
    }

STARTS_PROFILER(int, profil, (void *counts, size_t size, size_t offset, unsigned scale),
                (counts, size, offset, scale))
STARTS_PROFILER(void, monstartup, (unsigned long low, unsigned long high), (low, high))
STARTS_PROFILER(void, __monstartup, (unsigned long low, unsigned long high), (low, high))

#define SLEEP_WITH_MASK(name, parameters, arguments)                                               \
    WRAPPER(int, name, parameters)                                                                 \
    {                                                                                              \
        sigset_t storage;                                                                          \
        bool blocked_before;                                                                       \
        mask = sigprof_temporary_mask(mask, &storage, &blocked_before);                            \
        uint64_t timed = TIMED_BEGIN(name);                                                        \
        int result = NEXT(name) arguments;                                                         \
        timed_end(timed);                                                                          \
        local.blocks_sigprof = blocked_before;                                                     \
        return result;                                                                             \
    }

SLEEP_WITH_MASK(sigsuspend, (const sigset_t *mask), (mask))
SLEEP_WITH_MASK(ppoll, (void *fds, size_t count, const void *limit, const sigset_t *mask),
                (fds, count, limit, mask))
SLEEP_WITH_MASK(__ppoll_chk,
                (void *fds, size_t count, const void *limit, const sigset_t *mask, size_t room),
                (fds, count, limit, mask, room))
SLEEP_WITH_MASK(pselect,
                (int count, void *in, void *out, void *odd, const void *limit,
                 const sigset_t *mask),
                (count, in, out, odd, limit, mask))
SLEEP_WITH_MASK(epoll_pwait, (int epoll, void *events, int count, int limit, const sigset_t *mask),
                (epoll, events, count, limit, mask))
SLEEP_WITH_MASK(epoll_pwait2,
                (int epoll, void *events, int count, const void *limit, const sigset_t *mask),
                (epoll, events, count, limit, mask))

/* A tick can be pending only where SIGPROF was blocked behind the agent's back. It is taken at
 * once, so the time limit still holds for the next try. */
static int wait_for_programs_signal(const sigset_t *set, siginfo_t *signal,
                                    const struct timespec *limit)
{
    siginfo_t taken;
    int number;
    do
        number = NEXT_AS(sigtimedwait, sigtimedwait)(set, &taken, limit);
    while (number == SIGPROF && sampler_owns(&taken));
    if (number > 0 && signal)
        *signal = taken;
    return number;
}

WRAPPER(int, sigtimedwait, (const sigset_t *set, siginfo_t *signal, const struct timespec *limit))
{
    uint64_t timed = TIMED_BEGIN(sigtimedwait);
    int number = wait_for_programs_signal(set, signal, limit);
    timed_end(timed);
    return number;
}

WRAPPER(int, sigwaitinfo, (const sigset_t *set, siginfo_t *signal))
{
    uint64_t timed = TIMED_BEGIN(sigwaitinfo);
    int number = wait_for_programs_signal(set, signal, NULL);
    timed_end(timed);
    return number;
}

WRAPPER(int, sigwait, (const sigset_t *set, int *taken))
{
    uint64_t timed = TIMED_BEGIN(sigwait);
    int number;
    do
        number = wait_for_programs_signal(set, NULL, NULL);
    while (number < 0 && errno == EINTR);
    timed_end(timed);
    if (number < 0)
        return errno;
    *taken = number;
    return 0;
}

GLIBC_ADDED_IN(epoll_pwait2, "2.35");
