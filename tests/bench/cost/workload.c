/* Usage: workload NAME [NUMBER]
 * The small programs that `make bench` measures. One that measures itself prints "figure X". */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define OWN_FRAME __attribute__((noinline))
#define KEEP(value) __asm__ volatile("" : : "g"(value) : "memory")

static const double brief = 0.2; /* seconds: how long a loop runs */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t barrier;
static atomic_bool finished;

static double read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

static void print_figure(double figure)
{
    printf("figure %g\n", figure);
}

static pthread_t start(void *(*body)(void *), void *argument)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, body, argument) != 0)
        errx(EXIT_FAILURE, "cannot start a thread");
    return thread;
}

static OWN_FRAME void compute(long steps)
{
    for (long i = 0; i < steps; i++)
        KEEP(i);
}

/* Calls `leaf` by one of 2^depth call paths. */
static OWN_FRAME void branch(uint32_t path, int depth, void (*leaf)(void))
{
    if (depth == 0) {
        leaf();
    } else if (path & 1) {
        branch(path >> 1, depth - 1, leaf);
        KEEP(1);
    } else {
        branch(path >> 1, depth - 1, leaf);
        KEEP(2);
    }
    KEEP(3);
}

static void branch_at_random(int depth, void (*leaf)(void))
{
    static __thread uint32_t state;
    state = state * 1664525 + 1013904223;
    branch(state >> (32 - depth), depth, leaf);
}

/* A loop that only reads the clock sees every interruption as a gap. That resolves hundredths of a
 * percent, where elapsed times differ by whole ones. Gaps of a time slice are not a profiler's. */
static void watch_for_gaps(void)
{
    const double shortest = 1e-6, longest = 1e-3;
    double began = now(), last = began, lost = 0;
    while (last - began < brief) {
        double time = now(), gap = time - last;
        lost += gap > shortest && gap < longest ? gap : 0;
        last = time;
    }
    print_figure((last - began) / (last - began - lost));
}

static void sampling(__attribute__((unused)) long unused)
{
    enum {
        FRAMES = 32,
        OTHER_FRAMES = 6
    };
    branch(0, FRAMES - OTHER_FRAMES, watch_for_gaps);
}

static void allocate_small(long count)
{
    for (long i = 0; i < count; i++) {
        void *block = malloc(64);
        KEEP(block);
        free(block);
    }
}

/* Too large for the per-thread cache, so each call takes the arena's lock. */
static void allocate_large(long count)
{
    for (long i = 0; i < count; i++) {
        void *block = malloc(3000);
        KEEP(block);
        free(block);
    }
}

static void lock_only(long count)
{
    for (long i = 0; i < count; i++) {
        pthread_mutex_lock(&mutex);
        pthread_mutex_unlock(&mutex);
    }
}

static void lock_and_work(long count)
{
    for (long i = 0; i < count; i++) {
        pthread_mutex_lock(&mutex);
        compute(1000);
        pthread_mutex_unlock(&mutex);
        compute(500);
    }
}

struct loop {
    void (*body)(long count);
    int cpu_rank;
    clockid_t clock;
    double calls_per_second;
};

/* Threads that share a CPU do not contend. */
static void pin(int rank)
{
    cpu_set_t allowed, chosen;
    CPU_ZERO(&chosen);
    sched_getaffinity(0, sizeof allowed, &allowed);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed) && rank-- == 0)
            CPU_SET(cpu, &chosen);
    if (sched_setaffinity(0, sizeof chosen, &chosen) != 0)
        errx(EXIT_FAILURE, "contention needs two CPUs");
}

static void *run_loop(void *argument)
{
    enum {
        CHUNK = 1000
    };
    struct loop *loop = argument;
    pin(loop->cpu_rank);
    loop->body(10 * CHUNK); /* lets a profiler finish starting */
    pthread_barrier_wait(&barrier);
    double began = now(), clock_began = read_clock(loop->clock), calls = 0;
    while (now() - began < brief) {
        loop->body(CHUNK);
        calls += CHUNK;
    }
    loop->calls_per_second = calls / (read_clock(loop->clock) - clock_began);
    return NULL;
}

/* Even one loop has its own thread: libc takes short cuts in a process that has never had two. */
static void time_loops(void (*body)(long), int count)
{
    /* One alone shares its CPU with the other side of a duet. Two wait for each other. */
    clockid_t clock = count == 1 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    struct loop loops[] = {{body, 0, clock, 0}, {body, 1, clock, 0}};
    pthread_t threads[2];
    pthread_barrier_init(&barrier, NULL, count);
    for (int i = 0; i < count; i++)
        threads[i] = start(run_loop, &loops[i]);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    print_figure(1 / (loops[0].calls_per_second + loops[1].calls_per_second));
}

static void malloc_loop(long threads)
{
    time_loops(threads == 1 ? allocate_small : allocate_large, threads == 1 ? 1 : 2);
}

static void lock_loop(long threads)
{
    time_loops(threads == 1 ? lock_only : lock_and_work, threads == 1 ? 1 : 2);
}

static void work_a_little(void)
{
    allocate_small(10);
    lock_only(10);
    compute(200000);
    usleep(100);
}

static void *stay(void *unused)
{
    branch_at_random(8, work_a_little);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

static double resident_bytes(void)
{
    FILE *file = fopen("/proc/self/smaps_rollup", "r");
    char line[256];
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, "Rss:", strlen("Rss:")) == 0) {
            fclose(file);
            return strtod(line + strlen("Rss:"), NULL) * 1024;
        }
    err(EXIT_FAILURE, "cannot read /proc/self/smaps_rollup");
}

/* The figure is the memory that is resident while they are all alive. */
static void many_threads(long count)
{
    pthread_t *threads = calloc(count, sizeof *threads);
    pthread_barrier_init(&barrier, NULL, count + 1);
    for (long i = 0; i < count; i++)
        threads[i] = start(stay, NULL);
    pthread_barrier_wait(&barrier);
    print_figure(resident_bytes());
    pthread_barrier_wait(&barrier);
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

static void many_processes(long count)
{
    for (long i = 0; i < count; i++) {
        if (fork() == 0) {
            branch(i, 8, work_a_little);
            exit(EXIT_SUCCESS);
        }
        wait(NULL);
    }
}

static void compute_a_little(void)
{
    compute(20000);
}

static void cpu_bound(long seconds)
{
    for (double end = now() + (double)seconds; now() < end;)
        branch_at_random(8, compute_a_little);
}

static void sleep_an_instant(void)
{
    usleep(50);
}

static void *make_events(void *unused)
{
    while (!finished)
        branch_at_random(12, sleep_an_instant);
    return unused;
}

/* Fills the ring as fast as real waits can, until standard input ends. */
static void fill(long count)
{
    for (long i = 0; i < count; i++)
        start(make_events, NULL);
    while (getchar() != EOF)
        continue;
}

/* The figure is the mean time of a durable append, while other threads keep the dump growing. */
static void fsync_latency(long appends)
{
    static const char record[512];
    int fd = open("journal", O_CREAT | O_TRUNC | O_WRONLY, 0600);
    pthread_t neighbours[] = {start(make_events, NULL), start(make_events, NULL)};
    double began = now();
    for (long i = 0; i < appends; i++)
        if (write(fd, record, sizeof record) != sizeof record || fsync(fd) != 0)
            err(EXIT_FAILURE, "cannot append to the journal");
    print_figure((now() - began) / (double)appends);
    finished = true;
    pthread_join(neighbours[0], NULL);
    pthread_join(neighbours[1], NULL);
}

static void critical_loop(__attribute__((unused)) long unused)
{
    const long turns = 1000000;
    double began = now();
#pragma omp parallel num_threads(2)
    for (long i = 0; i < turns; i++) {
        compute(500);
#pragma omp critical
        compute(100);
    }
    print_figure((now() - began) / (double)turns);
}

static void *pause_in_libc(void *unused)
{
    pause();
    return unused;
}

static void *pause_past_wrappers(void *unused)
{
    syscall(SYS_ppoll, NULL, 0, NULL, NULL, 0);
    return unused;
}

/* The figure is elapsed time over CPU time. On one CPU, that shows all that a watcher takes. */
static void compute_beside(long count, void *(*idle)(void *))
{
    const double seconds = 4;
    for (long i = 0; i < count; i++)
        start(idle, NULL);
    double began = now(), cpu = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    while (now() - began < seconds)
        compute(100000);
    print_figure((now() - began) / (read_clock(CLOCK_PROCESS_CPUTIME_ID) - cpu));
}

static void idle_wrapped(long count)
{
    compute_beside(count, pause_in_libc);
}

static void idle_unwrapped(long count)
{
    compute_beside(count, pause_past_wrappers);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(long number);
    } workloads[] = {
        {"sampling", sampling},
        {"malloc", malloc_loop},
        {"lock", lock_loop},
        {"threads", many_threads},
        {"processes", many_processes},
        {"cpu", cpu_bound},
        {"fill", fill},
        {"critical", critical_loop},
        {"idle-wrapped", idle_wrapped},
        {"idle-unwrapped", idle_unwrapped},
        {"fsync", fsync_latency},
    };
    for (size_t i = 0; argc > 1 && i < sizeof workloads / sizeof *workloads; i++) {
        if (strcmp(argv[1], workloads[i].name) == 0) {
            workloads[i].run(argc > 2 ? strtol(argv[2], NULL, 10) : 1);
            return EXIT_SUCCESS;
        }
    }
    errx(2, "usage: workload NAME [NUMBER]");
}
