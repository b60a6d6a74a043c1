/* Programs that are killed, crash, are read while they run, or outgrow their dump. */
#include "scenario.h"

#include <sys/mman.h>
#include <sys/resource.h>

static pthread_mutex_t never_free = PTHREAD_MUTEX_INITIALIZER;

NAMED void *wait_for_ever(UNUSED void *unused)
{
    pthread_mutex_lock(&never_free);
    return NULL;
}

static void strand_a_thread(void)
{
    pthread_mutex_lock(&never_free);
    spawn(wait_for_ever, NULL);
    /* libc marks a mutex with 2 once a thread sleeps on it. */
    while (__atomic_load_n(&never_free.__data.__lock, __ATOMIC_SEQ_CST) != 2)
        usleep(1000);
}

SCENARIO(dies_of_signal)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    strand_a_thread();
    double start = wall();
    work(USUAL_WORK);
    usleep(1);
    dprintf(STDOUT_FILENO, "{\"waited\": %f}\n", wall() - start);
    raise((int)strtol(arguments[0], NULL, 10));
}

static void take_turns(int fd, unsigned turns, int left);

NAMED void turn_left(int fd, unsigned turns, int left)
{
    take_turns(fd, turns, left);
}

NAMED void turn_right(int fd, unsigned turns, int left)
{
    take_turns(fd, turns, left + 0 * fd);
    __asm__ volatile("nop"); /* keeps the compiler from merging the two */
}

/* Syncs under a call path that spells out `turns`. */
NAMED void take_turns(int fd, unsigned turns, int left)
{
    if (left == 0)
        CHECK(fsync(fd) == 0);
    else
        (turns & 1 ? turn_left : turn_right)(fd, turns >> 1, left - 1);
}

/* Counts its syncs in the file `progress`, which is right even after a kill. */
SCENARIO(syncs_until_killed)
{
    int fd = memfd_create("synced", 0),
        progress = open("progress", O_RDWR | O_CREAT | O_TRUNC, 0600);
    CHECK(ftruncate(progress, sizeof(uint64_t)) == 0);
    volatile uint64_t *count = mmap(NULL, sizeof *count, PROT_WRITE, MAP_SHARED, progress, 0);
    strand_a_thread();
    dprintf(STDOUT_FILENO, "%d\n", getpid());
    for (double until = wall() + 100; wall() < until; ++*count) {
        take_turns(fd, (unsigned)*count, 9);
        allocate_and_free(100);
    }
}

NAMED void last_of_all(void)
{
    work(USUAL_WORK);
}

SCENARIO(outgrows_its_dump)
{
    int fd = memfd_create("synced", 0);
    for (unsigned i = 0; i < 200000; i++)
        take_turns(fd, i, 13);
    last_of_all();
}

SCENARIOS_MAIN
