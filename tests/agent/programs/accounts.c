/* Programs that measure their own time and calls, for the agent's account to be held against. */
#include "scenario.h"

#include <linux/futex.h>
#include <malloc.h>
#include <poll.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <threads.h>

/* Prints the wall time of a statement under the name of the function that it is in. */
#define TIMED(statement)                                                                           \
    do {                                                                                           \
        double start = wall();                                                                     \
        statement;                                                                                 \
        printf("{\"%s\": %f}\n", __func__, wall() - start);                                        \
    } while (0)

NAMED void in_user_mode(void)
{
    COMPUTE(0.3);
}

NAMED void in_kernel_mode(void)
{
    static char bytes[32768];
    FOR_CPU_SECONDS (0.3)
        CHECK(getrandom(bytes, sizeof bytes, 0) > 0);
}

SCENARIO(cpu)
{
    in_user_mode();
    in_kernel_mode();
}

NAMED void *compute_for_a_millisecond(UNUSED void *unused)
{
    COMPUTE(0.001);
    return NULL;
}

SCENARIO(short_threads)
{
    for (int i = 0; i < 300; i++)
        join(spawn(compute_for_a_millisecond, NULL));
}

static pthread_mutex_t table_mutex = PTHREAD_MUTEX_INITIALIZER,
                       queue_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t index_rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_spinlock_t counter_spinlock;
static pthread_cond_t queue_ready = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t meeting;
static sem_t tokens;
static mtx_t c11_mutex;
static int sockets[2], futex_word, steps_begun;
static bool is_queued;

/* The waiter announces each wait, and its peer ends it a little later. */
static void announce(void)
{
    __atomic_fetch_add(&steps_begun, 1, __ATOMIC_SEQ_CST);
}

static void let_wait(void)
{
    static int steps_seen;
    for (steps_seen++; __atomic_load_n(&steps_begun, __ATOMIC_SEQ_CST) < steps_seen;)
        usleep(1000);
    usleep(60000);
}

#define WAITER(name, statement)                                                                    \
    NAMED void name(void)                                                                          \
    {                                                                                              \
        announce();                                                                                \
        TIMED(statement);                                                                          \
    }

WAITER(take_mutex, pthread_mutex_lock(&table_mutex))
WAITER(take_rwlock, pthread_rwlock_rdlock(&index_rwlock))
WAITER(take_spinlock, pthread_spin_lock(&counter_spinlock))
WAITER(take_c11_mutex, CHECK(mtx_lock(&c11_mutex) == thrd_success))
WAITER(await_condition, while (!is_queued) pthread_cond_wait(&queue_ready, &queue_mutex))
WAITER(await_token, sem_clockwait(&tokens, CLOCK_MONOTONIC, &(struct timespec){INT32_MAX, 0}))
WAITER(await_futex, syscall(SYS_futex, &futex_word, FUTEX_WAIT_PRIVATE, 0, NULL, NULL, 0))
WAITER(await_barrier, pthread_barrier_wait(&meeting))
WAITER(await_message, CHECK(recv(sockets[0], (char[1]){0}, 1, 0) == 1))
WAITER(await_readable, CHECK(poll(&(struct pollfd){sockets[0], POLLIN, 0}, 1, -1) == 1))

static void *wait_in_every_way(UNUSED void *unused)
{
    pthread_setname_np(pthread_self(), "waiter");
    take_mutex();
    take_rwlock();
    take_spinlock();
    take_c11_mutex();
    pthread_mutex_lock(&queue_mutex);
    await_condition();
    await_token();
    await_futex();
    await_barrier();
    await_message();
    await_readable();
    return NULL;
}

/* It ends with the unlock, which the compiler makes a jump: no frame of it is on the stack then. */
__attribute__((noinline)) static void release_table(void)
{
    let_wait();
    pthread_mutex_unlock(&table_mutex);
}

NAMED void enqueue(void)
{
    pthread_mutex_lock(&queue_mutex);
    is_queued = true;
    pthread_cond_signal(&queue_ready);
    pthread_mutex_unlock(&queue_mutex);
}

SCENARIO(waits)
{
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) == 0 && sem_init(&tokens, 0, 0) == 0);
    CHECK(pthread_spin_init(&counter_spinlock, 0) == 0 && mtx_init(&c11_mutex, mtx_plain) == 0);
    pthread_barrier_init(&meeting, NULL, 2);
    pthread_mutex_lock(&table_mutex);
    pthread_rwlock_wrlock(&index_rwlock);
    pthread_spin_lock(&counter_spinlock);
    CHECK(mtx_lock(&c11_mutex) == thrd_success);
    pthread_t waiter = spawn(wait_in_every_way, NULL);
    release_table();
    let_wait(), pthread_rwlock_unlock(&index_rwlock);
    let_wait(), pthread_spin_unlock(&counter_spinlock);
    let_wait(), mtx_unlock(&c11_mutex);
    let_wait(), enqueue();
    let_wait(), sem_post(&tokens);
    let_wait(), futex_word = 1,
                syscall(SYS_futex, &futex_word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
    let_wait(), pthread_barrier_wait(&meeting);
    let_wait(), send(sockets[1], "x", 1, 0);
    let_wait(), send(sockets[1], "x", 1, 0);
    join(waiter);
}

NAMED void *use_cache(void *lock)
{
    announce();
    pthread_mutex_lock(lock);
    return NULL;
}

SCENARIO(lock_on_the_heap)
{
    pthread_mutex_t *lock = calloc(1, sizeof(pthread_mutex_t));
    pthread_mutex_lock(lock);
    pthread_t user = spawn(use_cache, lock);
    let_wait();
    pthread_mutex_unlock(lock);
    join(user);
}

NAMED void *queue_up(UNUSED void *unused)
{
    announce();
    pthread_mutex_lock(&table_mutex);
    pthread_mutex_unlock(&table_mutex);
    return NULL;
}

SCENARIO(convoy)
{
    pthread_t threads[4];
    pthread_mutex_lock(&table_mutex);
    for (size_t i = 0; i < LENGTH(threads); i++) {
        threads[i] = spawn(queue_up, NULL);
        let_wait();
    }
    usleep(400000);
    announce();
    release_table();
    for (size_t i = 0; i < LENGTH(threads); i++)
        join(threads[i]);
}

static volatile sig_atomic_t is_detained;

static void detain(UNUSED int signal)
{
    for (is_detained = true; is_detained;)
        poll(NULL, 0, 1);
}

/* The waiter is slow to wake, and another function has the lock meanwhile. */
SCENARIO(barging)
{
    signal(SIGUSR1, detain);
    pthread_mutex_lock(&table_mutex);
    pthread_t waiter = spawn(queue_up, NULL);
    let_wait();
    usleep(400000);
    for (pthread_kill(waiter, SIGUSR1); !is_detained;)
        usleep(1000);
    announce();
    release_table();
    pthread_mutex_lock(&table_mutex);
    pthread_mutex_unlock(&table_mutex);
    is_detained = false;
    join(waiter);
}

NAMED void hold_table(void)
{
    pthread_mutex_lock(&table_mutex);
    COMPUTE(USUAL_WORK);
    pthread_mutex_unlock(&table_mutex);
}

static void *lock_in_a_loop(UNUSED void *unused)
{
    hold_table();
    for (int i = 0; i < 10000000; i++) {
        pthread_mutex_lock(&table_mutex);
        pthread_mutex_unlock(&table_mutex);
    }
    work(USUAL_WORK);
    return NULL;
}

/* Twice, because reports list only the locks that threads share. */
SCENARIO(ticks_inside_lock_calls)
{
    join(spawn(lock_in_a_loop, NULL));
    join(spawn(lock_in_a_loop, NULL));
}

ssize_t __read_chk(int fd, void *to, size_t size, size_t room);

SCENARIO(files)
{
    int journal = open("journal", O_RDWR | O_CREAT, 0600);
    for (int i = 0; i < 7; i++)
        CHECK(pwrite64(journal, "x", 1, 0) == 1 && fdatasync(journal) == 0);
    CHECK(__read_chk(journal, (char[1]){0}, 1, 1) == 1);
    CHECK(rename("journal", "renamed") == 0 && fsync(journal) == 0 && close(journal) == 0);
    int log = open("log", O_WRONLY | O_CREAT | O_DSYNC, 0600);
    for (int i = 0; i < 3; i++)
        CHECK(write(log, "x", 1) == 1);
    CHECK(close(log) == 0);
    FILE *stream = fopen("stream", "w");
    CHECK(stream && fsync(fileno(stream)) == 0 && unlink("log") == 0);
    CHECK(freopen("reopened", "w", stream) && fsync(fileno(stream)) == 0);
}

NAMED void build_nodes(long count)
{
    for (long i = 0; i < count; i++)
        allocate_and_free(2000);
}

static void *allocate_and_stay(void *count)
{
    build_nodes((long)count);
    sem_post(&tokens);
    pause();
    return NULL;
}

/* The second thread is still alive at the exit. */
SCENARIO(allocations)
{
    long count = strtol(arguments[0], NULL, 10);
    sem_init(&tokens, 0, 0);
    spawn(allocate_and_stay, (void *)count);
    sem_wait(&tokens);
    for (long i = 0; i < count; i++) {
        void *volatile block = realloc(calloc(10, 10), 300), *volatile aligned =
                                                                 aligned_alloc(64, 64);
        free(block);
        free(aligned);
    }
}

NAMED void first_path(int fd)
{
    CHECK(write(fd, "", 0) == 0);
}

NAMED void second_path(int fd)
{
    CHECK(write(fd, "", 0) == 0);
}

/* As many calls of each kind as the seed decides, from threads and children. */
static void *make_calls(void *seed)
{
    unsigned state = (unsigned)(uintptr_t)seed, first = 0, second = 0, syncs = 0;
    int fd = memfd_create("calls", 0);
    for (int left = rand_r(&state) % 20000; left > 0; left--) {
        int choice = rand_r(&state) % 16;
        if (choice == 0)
            syncs += fsync(fd) == 0;
        else if (choice < 5)
            first++, first_path(fd);
        else
            second++, second_path(fd);
    }
    dprintf(STDOUT_FILENO, "{\"first\": %u, \"second\": %u, \"syncs\": %u}\n", first, second,
            syncs);
    return NULL;
}

SCENARIO(seeded_calls)
{
    unsigned seed = (unsigned)strtoul(arguments[0], NULL, 10);
    pid_t child = fork();
    pthread_t threads[4];
    unsigned count = 1 + seed % LENGTH(threads);
    for (unsigned i = 0; i < count; i++)
        threads[i] = spawn(make_calls, (void *)(uintptr_t)(seed * 16 + i * 2 + (child == 0)));
    for (unsigned i = 0; i < count; i++)
        join(threads[i]);
    CHECK(child == 0 || status_of(child) == 0);
}

SCENARIO(hostile_names)
{
    pthread_setname_np(pthread_self(), "a\033[2Jb\xff");
    CHECK(fsync(open("c\033]0;d\a\n", O_WRONLY | O_CREAT, 0600)) == 0);
    work(0.02);
}

static void work_in_handler(UNUSED int number)
{
    work(USUAL_WORK);
}

SCENARIO(on_a_large_signal_stack)
{
    static char room[1 << 20];
    stack_t stack = {.ss_sp = room, .ss_size = sizeof room};
    struct sigaction action = {.sa_handler = work_in_handler, .sa_flags = SA_ONSTACK};
    CHECK(strcmp(arguments[0], "stack") != 0 || sigaltstack(&stack, NULL) == 0);
    CHECK(sigaction(SIGUSR1, &action, NULL) == 0 && sigaltstack(&stack, NULL) == 0);
    CHECK(raise(SIGUSR1) == 0);
    CHECK(sigaction(SIGUSR1, NULL, &action) == 0 && !sigismember(&action.sa_mask, SIGPROF));
}

/* A signal waits for the end of this call. */
NAMED void populate(size_t size)
{
    void *zeros = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    CHECK(zeros != MAP_FAILED && munmap(zeros, size) == 0);
}

SCENARIO(long_system_calls)
{
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    double start = read_clock(CLOCK_THREAD_CPUTIME_ID);
    populate((size_t)4 << 30);
    printf("{\"cpu\":%f}\n", read_clock(CLOCK_THREAD_CPUTIME_ID) - start);
}

SCENARIOS_MAIN
