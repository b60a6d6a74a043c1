/* Programs for `predict --verify`. Their answers follow from sleeps, so a busy machine changes
 * little. */
#include "../agent/programs/scenario.h"

#include <inttypes.h>
#include <semaphore.h>
#include <sys/syscall.h>

NAMED void fetch(void)
{
    usleep(20000);
}

NAMED void deliver(void)
{
    usleep(20000);
}

SCENARIO(in_turn)
{
    for (int i = 0; i < 12; i++) {
        fetch();
        deliver();
    }
}

static sem_t places;

static void *visit(void *unused)
{
    for (int i = 0; i < 3; i++) {
        fetch();
        CHECK(sem_wait(&places) == 0);
        for (int j = 0; j < 3; j++) /* long beside a hand-over on a busy machine */
            deliver();
        CHECK(sem_post(&places) == 0);
    }
    return unused;
}

SCENARIO(behind_a_semaphore)
{
    pthread_t threads[10];
    sem_init(&places, 0, 2);
    for (size_t i = 0; i < LENGTH(threads); i++)
        threads[i] = spawn(visit, NULL);
    for (size_t i = 0; i < LENGTH(threads); i++)
        join(threads[i]);
}

SCENARIO(paced)
{
    struct timespec next;
    clock_gettime(CLOCK_MONOTONIC, &next);
    for (int i = 0; i < 12; i++) {
        fetch();
        next.tv_sec += (next.tv_nsec + 50000000) / 1000000000;
        next.tv_nsec = (next.tv_nsec + 50000000) % 1000000000;
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &next, NULL);
    }
}

#define MULTIPLY(times)                                                                            \
    for (unsigned long left = (times), value = 3; left > 0; left--, value *= value)                \
    __asm__ volatile("" : "+r"(value))

static inline __attribute__((always_inline)) void inlined(void)
{
    MULTIPLY(150000000);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static long total;

static void *add_up(void *unused)
{
    for (int i = 0; i < 2000; i++) {
        CHECK(pthread_mutex_lock(&mutex) == 0);
        long before = total;
        MULTIPLY(5000);
        total = before + 1;
        CHECK(pthread_mutex_unlock(&mutex) == 0);
    }
    return unused;
}

/* Prints the CPU time of a child's inlined function over that of a like loop beside it. */
SCENARIO(computing)
{
    pid_t child = fork();
    if (child == 0) {
        double start = read_clock(CLOCK_THREAD_CPUTIME_ID);
        inlined();
        double middle = read_clock(CLOCK_THREAD_CPUTIME_ID);
        MULTIPLY(150000000);
        dprintf(open("ratios", O_WRONLY | O_CREAT | O_APPEND, 0600), "%f\n",
                (middle - start) / (read_clock(CLOCK_THREAD_CPUTIME_ID) - middle));
        exit(0);
    }
    pthread_t others[] = {spawn(add_up, NULL), spawn(add_up, NULL), spawn(add_up, NULL)};
    for (size_t i = 0; i < LENGTH(others); i++)
        join(others[i]);
    CHECK(status_of(child) == 0 && total == 6000);
}

NAMED void compute(void)
{
    MULTIPLY(100000000);
}

/* The third launch is the first control. It finds the machine four times as slow. */
SCENARIO(on_a_changing_machine)
{
    int launches = open("launches", O_WRONLY | O_CREAT | O_APPEND, 0600);
    CHECK(write(launches, ".", 1) == 1);
    for (int i = lseek(launches, 0, SEEK_CUR) == 3 ? 8 : 2; i > 0; i--)
        compute();
}

SCENARIO(until_a_deadline)
{
    for (double end = read_clock(CLOCK_MONOTONIC) + 0.6; read_clock(CLOCK_MONOTONIC) < end;)
        MULTIPLY(100000);
}

SCENARIO(noting_its_time_slice)
{
    uint64_t attributes[6] = {0}; /* the kernel's `struct sched_attr` */
    CHECK(syscall(SYS_sched_getattr, 0, attributes, sizeof attributes, 0) == 0);
    dprintf(open("slices", O_WRONLY | O_CREAT | O_APPEND, 0600), "%" PRIu64 "\n", attributes[3]);
    for (int i = 0; i < 12; i++)
        fetch();
}

SCENARIOS_MAIN
