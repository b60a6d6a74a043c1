/* Threads of every origin and size, and locks of every kind, behave as they do without the agent.
 */
#include "scenario.h"

#include <dlfcn.h>
#include <limits.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <threads.h>

static void *work_as_thread(UNUSED void *unused)
{
    work(USUAL_WORK);
    return NULL;
}

static void *use_most_of_a_small_stack(UNUSED void *unused)
{
    volatile char room[6000];
    room[0] = room[sizeof room - 1] = 0;
    allocate_and_free(10);
    CHECK(usleep(1) == 0 && fsync(STDOUT_FILENO) <= 0);
    return work_as_thread(NULL);
}

SCENARIO(smallest_stack)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    CHECK(pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN) == 0);
    CHECK(pthread_create(&thread, &attributes, use_most_of_a_small_stack, NULL) == 0);
    join(thread);
}

SCENARIO(stays_alone)
{
    work(USUAL_WORK);
    const char *is_single_threaded = dlsym(RTLD_DEFAULT, "__libc_single_threaded");
    CHECK((!is_single_threaded || *is_single_threaded) && unshare(CLONE_THREAD) == 0);
}

static int work_as_c11_thread(UNUSED void *unused)
{
    work(USUAL_WORK);
    return 7;
}

SCENARIO(c11_thread)
{
    thrd_t thread;
    int result = 0;
    CHECK(thrd_create(&thread, work_as_c11_thread, NULL) == thrd_success);
    CHECK(thrd_join(thread, &result) == thrd_success && result == 7);
}

static sem_t finished;

static void work_for_timer(union sigval calls_a_wrapper)
{
    if (calls_a_wrapper.sival_int)
        allocate_and_free(10);
    work(USUAL_WORK);
    sem_post(&finished);
}

static void run_on_thread_of_libc(bool calls_a_wrapper)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD,
                             .sigev_notify_function = work_for_timer,
                             .sigev_value.sival_int = calls_a_wrapper};
    timer_t timer = NULL;
    CHECK(sem_init(&finished, 0, 0) == 0 && timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL) == 0);
    sem_wait(&finished);
}

SCENARIO(thread_of_libc)
{
    run_on_thread_of_libc(true);
}

SCENARIO(thread_of_libc_that_calls_nothing)
{
    run_on_thread_of_libc(false);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool passed_calls;

/* With a cancellation pending, only the last of these calls may act on it. */
static void *run_while_cancelled(UNUSED void *unused)
{
    pthread_cancel(pthread_self());
    work(USUAL_WORK);
    for (int i = 0; i < 100000; i++)
        allocate_and_free(50);
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    passed_calls = true;
    sleep(100);
    return NULL;
}

SCENARIO(no_new_cancellation_point)
{
    pthread_mutex_lock(&mutex);
    pthread_t thread = spawn(run_while_cancelled, NULL);
    usleep(300000);
    pthread_mutex_unlock(&mutex);
    CHECK(join(thread) == PTHREAD_CANCELED && passed_calls);
}

static void *count_under_lock(void *counter)
{
    for (int i = 0; i < 100; i++) {
        work(USUAL_WORK / 200);
        allocate_and_free(100);
        pthread_mutex_lock(&mutex);
        ++*(int *)counter;
        pthread_mutex_unlock(&mutex);
    }
    return NULL;
}

SCENARIO(share_a_counter)
{
    int counter = 0;
    pthread_t other = spawn(count_under_lock, &counter);
    count_under_lock(&counter);
    join(other);
    CHECK(counter == 200);
}

static long resident_kib(void)
{
    char status[4096] = "";
    int fd = open("/proc/self/status", O_RDONLY);
    CHECK(read(fd, status, sizeof status - 1) > 0 && close(fd) == 0);
    const char *line = strstr(status, "RssAnon:");
    return line ? strtol(line + strlen("RssAnon:"), NULL, 10) : -1;
}

static void *live_briefly(UNUSED void *unused)
{
    allocate_and_free(10);
    return NULL;
}

static void churn(int count)
{
    for (int i = 0; i < count; i++) {
        join(spawn(live_briefly, NULL));
        if (i % 100 == 0) {
            pid_t child = fork();
            if (child == 0)
                _exit(0);
            CHECK(status_of(child) == 0);
        }
    }
}

static int count_timers(void)
{
    char line[128];
    int count = 0;
    FILE *timers = fopen("/proc/self/timers", "r");
    while (timers && fgets(line, sizeof line, timers))
        count += strncmp(line, "ID:", 3) == 0;
    if (timers)
        fclose(timers);
    return count;
}

SCENARIO(soak)
{
    churn(3000);
    long warm = resident_kib();
    churn(6000);
    printf("{\"grown_kib\": %ld, \"timers\": %d}\n", resident_kib() - warm, count_timers());
}

static pthread_barrier_t meeting;

static void *meet_twice(UNUSED void *unused)
{
    allocate_and_free(10);
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
    return NULL;
}

static long count_mappings(void)
{
    long count = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int character; (character = getc(maps)) != EOF;)
        count += character == '\n';
    fclose(maps);
    return count;
}

SCENARIO(crowd)
{
    enum {
        COUNT = 2000
    };
    static pthread_t threads[COUNT];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    pthread_barrier_init(&meeting, NULL, COUNT + 1);
    long before = resident_kib(), mappings_before = count_mappings();
    for (int i = 0; i < COUNT; i++)
        CHECK(pthread_create(&threads[i], &attributes, meet_twice, NULL) == 0);
    pthread_barrier_wait(&meeting);
    timer_t timer = NULL;
    bool got_timer = timer_create(CLOCK_MONOTONIC, NULL, &timer) == 0;
    printf("{\"kib_each\": %ld, \"mappings_each\": %f, \"got_timer\": %d}\n",
           (resident_kib() - before) / COUNT, (double)(count_mappings() - mappings_before) / COUNT,
           got_timer);
    pthread_barrier_wait(&meeting);
    for (int i = 0; i < COUNT; i++)
        join(threads[i]);
}

static void *take_and_die(void *robust)
{
    pthread_mutex_lock(robust);
    return NULL;
}

static struct timespec soon(clockid_t clock)
{
    double time = read_clock(clock) + 0.02;
    return (struct timespec){(time_t)time, (long)((time - (double)(time_t)time) * 1e9)};
}

SCENARIO(lock_results)
{
    pthread_mutex_t robust, checked = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&robust, &attributes);
    join(spawn(take_and_die, &robust));
    CHECK(pthread_mutex_lock(&robust) == EOWNERDEAD && pthread_mutex_unlock(&robust) == 0);
    CHECK(pthread_mutex_lock(&robust) == ENOTRECOVERABLE);
    join(spawn(take_and_die, &robust));
    CHECK(pthread_mutex_lock(&checked) == 0);
    CHECK(pthread_mutex_lock(&checked) == EDEADLK);

    pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
    struct timespec limit = soon(CLOCK_REALTIME), invalid = {0, -1};
    CHECK(pthread_rwlock_timedrdlock(&rwlock, &invalid) == EINVAL);
#if __GLIBC_PREREQ(2, 30)
    CHECK(pthread_mutex_clocklock(&mutex, CLOCK_THREAD_CPUTIME_ID, &limit) == EINVAL);
#endif
    CHECK(pthread_mutex_lock(&mutex) == 0 && pthread_mutex_timedlock(&mutex, &limit) == ETIMEDOUT);
    CHECK(pthread_rwlock_wrlock(&rwlock) == 0 && pthread_rwlock_rdlock(&rwlock) == EDEADLK);
    work(USUAL_WORK);
}

/* libc's older pthread_cond_timedwait would read the limit as a date in 1970. */
SCENARIO(condition_keeps_its_clock)
{
    pthread_cond_t condition;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&condition, &attributes);
    double start = wall();
    struct timespec limit = soon(CLOCK_MONOTONIC);
    pthread_mutex_lock(&mutex);
    CHECK(pthread_cond_timedwait(&condition, &mutex, &limit) == ETIMEDOUT &&
          wall() - start > 0.019);
    work(USUAL_WORK);
}

SCENARIO(errno_is_kept)
{
    volatile int *error = &errno;
    const char *volatile unmapped = (const char *)8;
    for (int i = 0; i < 400; i++) {
        *error = ENOTTY;
        work(USUAL_WORK / 400);
        allocate_and_free(100);
        CHECK(usleep(1) == 0 && close(open("/dev/null", O_RDONLY)) == 0 && *error == ENOTTY);
        CHECK(fdatasync(-1) == -1 && *error == EBADF);
        CHECK(unlink(unmapped) == -1 && *error == EFAULT);
    }
}

SCENARIOS_MAIN
