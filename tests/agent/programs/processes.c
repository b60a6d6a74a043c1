/* Forking, executing, leaving, and giving up descriptors, directories and system calls. */
#include "scenario.h"

#include <dirent.h>
#include <link.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <semaphore.h>
#include <spawn.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

static void work_in_child(pid_t child)
{
    if (child == 0) {
        CHECK(usleep(1) == 0); /* a child that skipped the fork handlers is noticed here */
        work(USUAL_WORK);
        _exit(0);
    }
    CHECK(status_of(child) == 0);
}

SCENARIO(plain_fork)
{
    work_in_child(fork());
}

SCENARIO(fork_without_handlers)
{
    work_in_child(_Fork());
}

SCENARIO(raw_clone)
{
    work_in_child((pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
}

NAMED void sleep_in_borrowed_memory(void)
{
    usleep(50000);
    signal(SIGPROF, SIG_IGN);
    _exit(0);
}

SCENARIO(vfork_and_spawn)
{
    pid_t child = vfork(); /* NOLINT: the hazard under test */
    if (child == 0)
        sleep_in_borrowed_memory(); /* NOLINT */
    CHECK(status_of(child) == 0 && signal(SIGPROF, SIG_DFL) == SIG_DFL);
    CHECK(posix_spawnp(&child, "true", NULL, NULL, (char *[]){"true", NULL}, environ) == 0);
    CHECK(status_of(child) == 0 && wait(NULL) == -1 && errno == ECHILD);
    work(USUAL_WORK);
}

static sem_t lock_is_held, may_release;

static int hold_loader_lock(UNUSED struct dl_phdr_info *module, UNUSED size_t size,
                            UNUSED void *data)
{
    sem_post(&lock_is_held);
    sem_wait(&may_release);
    return 1;
}

static void *visit_modules(UNUSED void *unused)
{
    dl_iterate_phdr(hold_loader_lock, NULL);
    return NULL;
}

SCENARIO(loader_lock_held_across_fork)
{
    CHECK(sem_init(&lock_is_held, 0, 0) == 0 && sem_init(&may_release, 0, 0) == 0);
    pthread_t holder = spawn(visit_modules, NULL);
    sem_wait(&lock_is_held);
    COMPUTE(0.03);
    work_in_child(fork());
    sem_post(&may_release);
    join(holder);
}

static void *allocate_for_ever(UNUSED void *unused)
{
    for (;;) {
        allocate_and_free(3000);
        usleep(10);
    }
    return NULL;
}

SCENARIO(exec_fails)
{
    spawn(allocate_for_ever, NULL);
    for (int i = 0; i < 20; i++) {
        CHECK(execl("/", "a directory", NULL) == -1 && errno == EACCES);
        CHECK(execlp("no such program", "it", NULL) == -1);
    }
    work(USUAL_WORK);
}

SCENARIO(only_compute)
{
    COMPUTE(0.15);
}

SCENARIO(exec_without_the_agent)
{
    work(USUAL_WORK);
    execle("/proc/self/exe", "processes", "only_compute", NULL, (char *[]){NULL});
    CHECK(false);
}

static void *work_and_exit(UNUSED void *unused)
{
    work(USUAL_WORK);
    exit(0);
}

SCENARIO(exit_from_a_thread_among_busy_ones)
{
    spawn(allocate_for_ever, NULL);
    spawn(allocate_for_ever, NULL);
    spawn(work_and_exit, NULL);
    pthread_exit(NULL);
}

SCENARIO(leaves_quickly)
{
    work(USUAL_WORK);
    quick_exit(0);
}

static void expect_closed_from(int first)
{
    for (int fd = first; fd < 64; fd++)
        CHECK(fcntl(fd, F_GETFD) == -1);
}

/* The test starts it with no descriptor open at all. */
SCENARIO(no_descriptor_is_held)
{
    expect_closed_from(0);
    work(USUAL_WORK);
    expect_closed_from(0);
    CHECK(open("/dev/null", O_RDONLY) == 0);
}

SCENARIO(start_with_descriptors_closed)
{
    closefrom(0);
    execl("/proc/self/exe", "processes", "no_descriptor_is_held", NULL);
    _exit(1);
}

SCENARIO(moves_away)
{
    CHECK(chdir("/") == 0 && clearenv() == 0);
    work_in_child(fork());
}

/* The daemon keeps standard output, so whoever reads that waits for it. */
SCENARIO(becomes_a_daemon)
{
    CHECK(daemon(0, 1) == 0);
    work(USUAL_WORK);
}

SCENARIO(uses_most_of_its_address_space)
{
    void *volatile block = malloc(70 << 20);
    CHECK(block);
    free(block);
    work(USUAL_WORK);
}

/* As far as this user is allowed to. */
SCENARIO(confines_itself)
{
    if (getuid() == 0)
        CHECK(chroot(".") == 0 && setuid(65534) == 0);
    else if (unshare(CLONE_NEWUSER) == 0)
        CHECK(chroot(".") == 0 || errno == EPERM);
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}) == 0);
    work(USUAL_WORK);
}

static void kill_for_calls_of_the_agent(void)
{
    const unsigned forbidden[] = {SYS_timer_create, SYS_timer_settime, SYS_timer_delete,
                                  SYS_ftruncate,    SYS_sigaltstack,   SYS_rt_sigreturn};
    struct sock_filter rules[2 * LENGTH(forbidden) + 2], *rule = rules;
    *rule++ =
        (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr));
    for (size_t i = 0; i < LENGTH(forbidden); i++) {
        *rule++ = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, forbidden[i], 0, 1);
        *rule++ = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS);
    }
    *rule = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    struct sock_fprog filter = {LENGTH(rules), rules};
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    CHECK(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter) == 0);
}

static void *compute_briefly(UNUSED void *unused)
{
    COMPUTE(0.02);
    return NULL;
}

SCENARIO(seccomp_filter)
{
    work(USUAL_WORK);
    kill_for_calls_of_the_agent();
    join(spawn(compute_briefly, NULL));
    work_in_child(fork());
    execl("/proc/self/exe", "processes", "only_compute", NULL);
    CHECK(false);
}

/* Strict mode allows read, write and exit, and on x86 not even the time stamp counter. */
SCENARIO(seccomp_strict)
{
    work(USUAL_WORK);
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) != 0)
        return; /* already under a filter, as in a container */
    for (volatile int turn = 0; turn < 30000000; turn = turn + 1)
        ;
    CHECK(write(STDOUT_FILENO, "", 0) == 0);
    syscall(SYS_exit, 0);
}

static void count_without_a_clock(void)
{
    for (volatile int turn = 0; turn < 50000000; turn = turn + 1)
        ;
}

static void *sleep_and_count(UNUSED void *unused)
{
    for (int i = 0; i < 20; i++)
        CHECK(usleep(200) == 0);
    count_without_a_clock();
    return NULL;
}

SCENARIO(forbids_the_time_stamp_counter)
{
    sleep_and_count(NULL);
    CHECK(prctl(PR_SET_TSC, PR_TSC_SIGSEGV) == 0 || errno == EINVAL); /* not every processor can */
    sleep_and_count(NULL);
    join(spawn(sleep_and_count, NULL));
}

SCENARIO(forks_many)
{
    for (long left = strtol(arguments[0], NULL, 10); left > 0; left--) {
        pid_t child = fork();
        if (child == 0)
            _exit(usleep(1));
        CHECK(status_of(child) == 0);
    }
}

SCENARIOS_MAIN
