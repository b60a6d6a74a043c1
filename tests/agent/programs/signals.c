/* The program must see no sign of the sampler, whatever it does with signals. */
#include "scenario.h"

#include <poll.h>
#include <setjmp.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/time.h>

static volatile sig_atomic_t received;

static void count(UNUSED int number)
{
    received++;
}

static sigset_t every_signal(void)
{
    sigset_t set;
    sigfillset(&set);
    return set;
}

static bool blocks_sigprof(void)
{
    sigset_t mask;
    CHECK(sigprocmask(SIG_BLOCK, NULL, &mask) == 0);
    return sigismember(&mask, SIGPROF);
}

static void *work_with_all_blocked(UNUSED void *unused)
{
    sigset_t all = every_signal(), pending;
    int fd = signalfd(-1, &all, SFD_NONBLOCK);
    struct signalfd_siginfo taken;
    CHECK(blocks_sigprof());
    work(USUAL_WORK);
    CHECK(read(fd, &taken, sizeof taken) == -1 && errno == EAGAIN);
    CHECK(sigpending(&pending) == 0 && !sigismember(&pending, SIGPROF));
    CHECK(sigtimedwait(&all, NULL, &(struct timespec){0}) == -1);
    return NULL;
}

SCENARIO(all_blocked)
{
    sigset_t all = every_signal();
    CHECK(pthread_sigmask(SIG_SETMASK, &all, NULL) == 0);
    join(spawn(work_with_all_blocked, NULL));
}

/* With a tick certainly pending, as the block bypasses libc. */
SCENARIO(sleeps_with_open_mask)
{
    uint64_t all_bits = UINT64_MAX;
    sigset_t none, all = every_signal();
    sigemptyset(&none);
    struct timespec moment = {0, 1000000};
    struct epoll_event event;
    work(USUAL_WORK);
    CHECK(syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all_bits, NULL, sizeof all_bits) == 0);
    work(0.03);
    CHECK(ppoll(NULL, 0, &moment, &none) == 0);
    CHECK(pselect(0, NULL, NULL, NULL, &moment, &none) == 0);
    CHECK(epoll_pwait(epoll_create1(0), &event, 1, 1, &none) == 0);
    CHECK(sigtimedwait(&all, NULL, &moment) == -1 && errno == EAGAIN);
}

SCENARIO(sleeps_are_not_interrupted)
{
    for (int i = 0; i < 60; i++) {
        work(0.003);
        CHECK(usleep(200) == 0 && poll(NULL, 0, 1) == 0);
    }
}

SCENARIO(handlers_reset)
{
    struct sigaction seen;
    CHECK(sigaction(SIGPROF, NULL, &seen) == 0 && seen.sa_handler == SIG_DFL);
    CHECK(signal(SIGPROF, count) == SIG_DFL && sysv_signal(SIGPROF, SIG_IGN) == count);
    work(0.02);
    CHECK(signal(SIGPROF, SIG_DFL) == SIG_IGN && received == 0);
    work(USUAL_WORK);
}

/* The agent ticks at 250 Hz, so even a few of its signals would show. */
SCENARIO(own_profiler)
{
    struct itimerval period = {{0, 50000}, {0, 50000}};
    CHECK(signal(SIGPROF, count) != SIG_ERR && setitimer(ITIMER_PROF, &period, NULL) == 0);
    double start = wall();
    while (received < 3)
        work(0.01);
    CHECK(wall() - start > 0.1);
    CHECK(setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL) == 0);
    int so_far = received;
    work(USUAL_WORK);
    CHECK(received == so_far);
}

SCENARIO(own_sigprof_waits_while_blocked)
{
    sigset_t all = every_signal(), before, pending;
    signal(SIGPROF, count);
    CHECK(sigprocmask(SIG_BLOCK, &all, &before) == 0 && kill(getpid(), SIGPROF) == 0);
    work(0.02);
    CHECK(received == 0 && sigpending(&pending) == 0 && sigismember(&pending, SIGPROF));
    CHECK(sigprocmask(SIG_SETMASK, &before, NULL) == 0 && received == 1);
    work(USUAL_WORK);
    CHECK(received == 1);
}

static void block_all_until_return(UNUSED int number)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
}

SCENARIO(mask_is_restored_by_a_handlers_return)
{
    work(USUAL_WORK);
    signal(SIGPROF, count);
    CHECK(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = block_all_until_return}, NULL) == 0);
    CHECK(raise(SIGUSR1) == 0 && !blocks_sigprof() && raise(SIGPROF) == 0 && received == 1);
}

static void expect_ordinary_stack(UNUSED int number)
{
    stack_t stack;
    received += sigaltstack(NULL, &stack) == 0 && !(stack.ss_flags & SS_ONSTACK);
}

SCENARIO(own_sigprof_keeps_to_its_stack)
{
    static char memory[1 << 16];
    CHECK(sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL) == 0);
    CHECK(sigaction(SIGPROF, &(struct sigaction){.sa_handler = expect_ordinary_stack}, NULL) == 0);
    CHECK(raise(SIGPROF) == 0 && raise(SIGPROF) == 0 && received == 2);
    work(USUAL_WORK);
}

SCENARIO(own_sigprof_still_kills)
{
    pid_t child = fork();
    if (child == 0)
        _exit(raise(SIGPROF));
    int status = status_of(child);
    CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF);
    work(USUAL_WORK);
}

SCENARIO(handler_reset_without_libc)
{
    uint64_t standard[4] = {(uintptr_t)SIG_DFL};
    work(USUAL_WORK);
    CHECK(syscall(SYS_rt_sigaction, SIGPROF, standard, NULL, sizeof(uint64_t)) == 0);
    COMPUTE(0.05);
}

SCENARIO(expect_ignored_and_blocked)
{
    struct sigaction seen;
    CHECK(sigaction(SIGPROF, NULL, &seen) == 0 && seen.sa_handler == SIG_IGN && blocks_sigprof());
}

SCENARIO(disposition_outlives_exec)
{
    sigset_t all = every_signal();
    signal(SIGPROF, SIG_IGN);
    sigprocmask(SIG_BLOCK, &all, NULL);
    work(USUAL_WORK);
    execle("/proc/self/exe", "signals", "expect_ignored_and_blocked", NULL, (char *[]){NULL});
    CHECK(false);
}

/* The children run without the agent, so they report what the kernel gave them. */
static void start_in_every_way(void)
{
    char *argv[] = {"signals", "expect_ignored_and_blocked", NULL};
    pid_t child = 0;
    CHECK(posix_spawn(&child, "/proc/self/exe", NULL, NULL, argv, environ) == 0);
    CHECK(status_of(child) == 0);
    if ((child = vfork()) == 0) /* NOLINT: the hazard under test */
        _exit(execv("/proc/self/exe", argv));
    CHECK(status_of(child) == 0);
    CHECK(system("kill -PROF $$") == 0);             /* NOLINT: likewise */
    CHECK(pclose(popen("kill -PROF $$", "r")) == 0); /* NOLINT */
}

static void *start_many(UNUSED void *unused)
{
    for (int i = 0; i < 10; i++)
        start_in_every_way();
    return NULL;
}

SCENARIO(disposition_reaches_children)
{
    sigset_t all = every_signal();
    CHECK(unsetenv("LD_PRELOAD") == 0 && signal(SIGPROF, SIG_IGN) != SIG_ERR);
    sigprocmask(SIG_BLOCK, &all, NULL);
    pthread_t other = spawn(start_many, NULL);
    start_many(NULL);
    join(other);
    work(USUAL_WORK);
}

static stack_t own_stack;

static void work_on_own_stack(UNUSED int number)
{
    char here = 0;
    CHECK((uintptr_t)&here - (uintptr_t)own_stack.ss_sp < own_stack.ss_size);
    COMPUTE(0.03);
    received++;
}

/* It has room for one signal frame and a little more, above a guard page. */
SCENARIO(small_alternate_stack)
{
    stack_t seen;
    CHECK(sigaltstack(NULL, &seen) == 0 && seen.ss_flags == SS_DISABLE);
    size_t page = (size_t)getpagesize();
    own_stack.ss_size = (getauxval(AT_MINSIGSTKSZ) ?: 5120) + 1024;
    char *memory = mmap(NULL, page + own_stack.ss_size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mprotect(memory, page, PROT_NONE) == 0);
    own_stack.ss_sp = memory + page;
    struct sigaction action = {.sa_handler = work_on_own_stack, .sa_flags = SA_ONSTACK};
    CHECK(sigaltstack(&own_stack, NULL) == 0 && sigaction(SIGUSR1, &action, NULL) == 0);
    work(USUAL_WORK);
    CHECK(raise(SIGUSR1) == 0 && received == 1);
    CHECK(sigaction(SIGUSR1, NULL, &action) == 0 && !sigismember(&action.sa_mask, SIGPROF));
}

SCENARIO(alternate_stack_too_small_for_a_signal)
{
    static char memory[2048];
    stack_t tiny = {.ss_sp = memory, .ss_size = sizeof memory}, seen;
    if (sigaltstack(&tiny, NULL) == 0)
        CHECK(sigaltstack(NULL, &seen) == 0 && seen.ss_sp == memory);
    work(USUAL_WORK);
}

static sigjmp_buf way_out;

static void leave(UNUSED int number)
{
    siglongjmp(way_out, 1);
}

/* The work is done deeper in the stack than the abandoned read was. */
NAMED void work_further_down(void)
{
    volatile char room[2048];
    room[0] = (char)usleep(1);
    work(USUAL_WORK + room[0]);
}

SCENARIO(longjmp_out_of_a_wait)
{
    int ends[2];
    char byte;
    CHECK(pipe(ends) == 0);
    signal(SIGALRM, leave);
    if (!sigsetjmp(way_out, 1)) {
        ualarm(20000, 0);
        CHECK(read(ends[0], &byte, 1) < -1);
    }
    work_further_down();
}

static void write_in_handler(UNUSED int number)
{
    received += write(STDOUT_FILENO, "", 0) == 0;
}

SCENARIO(wrapped_calls_in_a_handler)
{
    struct itimerval period = {{0, 200}, {0, 200}};
    signal(SIGALRM, write_in_handler);
    CHECK(setitimer(ITIMER_REAL, &period, NULL) == 0);
    while (received < 500) {
        allocate_and_free(100);
        CHECK(write(STDOUT_FILENO, "", 0) == 0);
    }
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL) == 0);
    work(USUAL_WORK);
}

SCENARIOS_MAIN
