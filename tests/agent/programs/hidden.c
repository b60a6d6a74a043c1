/* Waits that pass no wrapper, and waits between processes. Holders sleep, so that what is measured
 * does not depend on a free CPU. */
#include "scenario.h"

#include <semaphore.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

enum {
    TURNS = 4,
    TURN_US = 100000,
    PAGE = 4096,
};

static int channel[2];

static void *write_lines_slowly(void *unused)
{
    for (int i = 0; i < TURNS; i++)
        CHECK(usleep(TURN_US) == 0 && write(channel[1], "line\n", 5) == 5);
    return unused;
}

NAMED void read_lines(void)
{
    CHECK(pipe(channel) == 0);
    FILE *lines = fdopen(channel[0], "r");
    pthread_t writer = spawn(write_lines_slowly, NULL);
    for (int i = 0; i < TURNS; i++)
        CHECK(fgets((char[16]){0}, 16, lines));
    join(writer);
}

static void *keep_stream(void *stream)
{
    flockfile(stream);
    CHECK(write(channel[1], "", 1) == 1 && usleep(TURNS * TURN_US) == 0);
    funlockfile(stream);
    return NULL;
}

NAMED void print_line(void)
{
    FILE *stream = fopen("/dev/null", "w");
    CHECK(stream && pipe(channel) == 0);
    pthread_t keeper = spawn(keep_stream, stream);
    CHECK(read(channel[0], &(char){0}, 1) == 1 && fprintf(stream, "%d\n", TURNS) > 0);
    join(keeper);
}

/* Its frame's size is known only as it runs, so that it is based on the frame pointer. */
NAMED void sleep_past_wrappers(size_t size)
{
    volatile char *room = alloca(size);
    room[0] = 0;
    struct timespec span = {0, 1000L * TURNS * TURN_US};
    CHECK(syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, room[0], &span, NULL) == 0);
}

SCENARIO(unwrapped)
{
    read_lines();
    print_line();
    sleep_past_wrappers(1000);
}

SCENARIO(not_dumpable)
{
    CHECK(prctl(PR_SET_DUMPABLE, 0) == 0);
    sleep_past_wrappers(1);
    sleep_past_wrappers(1);
}

/* Prints the major faults that it took, which a file system in memory has none of. */
SCENARIO(cold_file)
{
    const size_t pages = 4096;
    int fd = open("table", O_RDWR | O_CREAT, 0600);
    for (size_t i = 0; i < pages; i++)
        CHECK(write(fd, (char[PAGE]){1}, PAGE) == PAGE);
    CHECK(fsync(fd) == 0);
    double blocked = 0;
    for (double end = wall() + 5; blocked < 0.3 && wall() < end;) {
        CHECK(posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED) == 0);
        volatile char *table = mmap(NULL, pages * PAGE, PROT_READ, MAP_SHARED, fd, 0);
        CHECK(table != MAP_FAILED && madvise((void *)table, pages * PAGE, MADV_RANDOM) == 0);
        blocked -= wall() - read_clock(CLOCK_THREAD_CPUTIME_ID);
        for (size_t i = 0; i < pages; i++)
            CHECK(table[i * PAGE] == 1);
        blocked += wall() - read_clock(CLOCK_THREAD_CPUTIME_ID);
        CHECK(munmap((void *)table, pages * PAGE) == 0);
    }
    struct rusage usage;
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
    printf("{\"faults\":%ld}\n", usage.ru_majflt);
}

struct shared {
    pthread_mutex_t mutex;
    sem_t taken;
};

/* Each call gives another address. */
static struct shared *map_shared(void)
{
    int fd = open("shared", O_RDWR | O_CREAT, 0600);
    CHECK(fd >= 0 && ftruncate(fd, PAGE) == 0);
    struct shared *shared = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    CHECK(shared != MAP_FAILED);
    return shared;
}

NAMED void hold_shared(struct shared *shared)
{
    CHECK(usleep(TURN_US) == 0);
    /* So that there is a waiter to wake. */
    for (const volatile int *waiters = (int *)&shared->taken + 1; !*waiters;)
        usleep(1000);
    CHECK(pthread_mutex_lock(&shared->mutex) == 0 && sem_post(&shared->taken) == 0);
    CHECK(usleep(TURNS * TURN_US) == 0 && pthread_mutex_unlock(&shared->mutex) == 0);
}

NAMED void await_shared(struct shared *shared)
{
    CHECK(sem_wait(&shared->taken) == 0 && pthread_mutex_lock(&shared->mutex) == 0);
}

SCENARIO(between_processes)
{
    struct shared *shared = map_shared();
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    CHECK(pthread_mutex_init(&shared->mutex, &attributes) == 0 &&
          sem_init(&shared->taken, 1, 0) == 0);
    pid_t child = fork();
    if (child == 0) {
        hold_shared(map_shared());
        exit(0);
    }
    await_shared(shared);
    CHECK(status_of(child) == 0);
}

/* The stages of a pipeline, through stdio. Only the filter works, and it never blocks. */
SCENARIO(producer)
{
    for (int i = 0; i < 200; i++)
        CHECK(fwrite((char[PAGE]){0}, PAGE, 1, stdout) == 1);
}

SCENARIO(slow_filter)
{
    for (char page[PAGE]; fread(page, PAGE, 1, stdin) == 1;) {
        work(0.003);
        CHECK(fwrite(page, PAGE, 1, stdout) == 1);
    }
}

SCENARIOS_MAIN
