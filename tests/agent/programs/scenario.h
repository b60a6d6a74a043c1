/* Each test program is a set of scenarios, chosen by its first argument. A scenario exits with 0
 * only if the program saw nothing amiss, and prints as JSON whatever it measured of itself. */
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __clang__
#define NAMED static __attribute__((noinline, unused, disable_tail_calls))
#else
#define NAMED static __attribute__((noipa, unused, optimize("no-optimize-sibling-calls")))
#endif

/* The scenarios are also built for glibc 2.28. */
#if !__GLIBC_PREREQ(2, 34)
#include <sys/syscall.h>
#define AT_MINSIGSTKSZ 51
#define _Fork() ((pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0))
#define closefrom(first)                                                                           \
    for (int fd = (first); fd < 1024; fd++)                                                        \
    close(fd)
#define sem_clockwait(semaphore, clock, ...) sem_timedwait(semaphore, __VA_ARGS__)
#endif

#define UNUSED __attribute__((unused))
#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define CHECK(condition) check(condition, #condition, __LINE__)

static inline void check(bool holds, const char *condition, int line)
{
    if (!holds) {
        dprintf(STDERR_FILENO, "line %d: not true: %s (errno %d)\n", line, condition, errno);
        _exit(1);
    }
}

static inline double read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static inline double wall(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

/* Repeats a statement for this much CPU time. It seldom reads the CPU clock, because that lets the
 * scheduler switch threads between ticks, and on a busy machine no tick might find this one. */
#define FOR_CPU_SECONDS(seconds)                                                                   \
    for (double goal = read_clock(CLOCK_THREAD_CPUTIME_ID) + (seconds), left;                      \
         (left = goal - read_clock(CLOCK_THREAD_CPUTIME_ID)) > 0;)                                 \
        for (double until = wall() + left; wall() < until;)

/* Uses CPU time as the function that it is written in. */
#define COMPUTE(seconds)                                                                           \
    FOR_CPU_SECONDS (seconds)                                                                      \
        for (volatile int turn = 0; turn < 20000; turn = turn + 1)                                 \
    (void)0

NAMED void work(double seconds)
{
    COMPUTE(seconds);
}

/* What a scenario spends in work() for a test to find. */
#define USUAL_WORK 0.12

static inline void allocate_and_free(size_t size)
{
    void *volatile block = malloc(size);
    free(block);
}

static inline pthread_t spawn(void *(*routine)(void *), void *argument)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, routine, argument) == 0);
    return thread;
}

static inline void *join(pthread_t thread)
{
    void *result = NULL;
    CHECK(pthread_join(thread, &result) == 0);
    return result;
}

static inline int status_of(pid_t child)
{
    int status = -1;
    CHECK(child > 0 && waitpid(child, &status, __WALL) == child);
    return status;
}

/* The arguments after the scenario's name. */
UNUSED static char **arguments;

struct scenario {
    const char *name;
    void (*run)(void);
};

#define SCENARIO(name)                                                                             \
    NAMED void name(void);                                                                         \
    __attribute__((used, section("scenarios"))) static const struct scenario entry_##name = {      \
        #name, name};                                                                              \
    NAMED void name(void)

extern const struct scenario __start_scenarios[], __stop_scenarios[];

static inline int run_scenario(int argc, char **argv)
{
    arguments = argv + 2;
    for (const struct scenario *each = __start_scenarios; each < __stop_scenarios; each++) {
        if (argc > 1 && strcmp(each->name, argv[1]) == 0) {
            each->run();
            return 0;
        }
    }
    fputs("no such scenario\n", stderr);
    return 2;
}

#define SCENARIOS_MAIN                                                                             \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        return run_scenario(argc, argv);                                                           \
    }
