#include "kit.h"

#include <math.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static char **speedups;
static cpu_set_t allowed_cpus;
static _Atomic int *cpus_taken; /* shared with child processes */

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void nap(double microseconds)
{
    usleep((useconds_t)microseconds);
}

double shortened(const char *function, double amount)
{
    size_t length = strlen(function);
    for (char **speedup = speedups; *speedup; speedup++)
        if (strncmp(*speedup, function, length) == 0 && (*speedup)[length] == '=')
            return amount * (1 - strtod(*speedup + length + 1, NULL) / 100);
    return amount;
}

/* Each thread has a sequence of its own, the same in every run. */
static double uniform(void)
{
    static unsigned short threads;
    static __thread unsigned short state[3];
    static __thread bool seeded;
    if (!seeded)
        state[2] = __atomic_add_fetch(&threads, 1, __ATOMIC_RELAXED);
    seeded = true;
    return erand48(state);
}

double varied(double mean)
{
    return mean * (0.75 + uniform() / 2);
}

double exponential(double mean)
{
    return -mean * log(1 - uniform());
}

void require(bool succeeded)
{
    if (succeeded)
        return;
    perror("a call failed");
    _exit(EXIT_FAILURE);
}

void take_next_cpu(void)
{
    int to_pass = (*cpus_taken)++ % CPU_COUNT(&allowed_cpus);
    cpu_set_t chosen;
    CPU_ZERO(&chosen);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed_cpus) && to_pass-- == 0)
            CPU_SET(cpu, &chosen);
    require(sched_setaffinity(0, sizeof chosen, &chosen) == 0);
}

bool take_one(_Atomic int *left)
{
    return (*left)-- > 0;
}

void team_start(struct team *team, int count, void *(*body)(void *))
{
    for (intptr_t i = 0; i < count; i++)
        require(team->count < MAX_THREADS &&
                pthread_create(&team->threads[team->count++], NULL, body, (void *)i) == 0);
}

void team_join(struct team *team)
{
    while (team->count > 0)
        pthread_join(team->threads[--team->count], NULL);
}

void team_run(int count, void *(*body)(void *))
{
    struct team team = {0};
    team_start(&team, count, body);
    team_join(&team);
}

void queue_push(struct queue *queue)
{
    pthread_mutex_lock(&queue->mutex);
    while (queue->length == queue->capacity)
        pthread_cond_wait(&queue->has_room, &queue->mutex);
    queue->length++;
    pthread_mutex_unlock(&queue->mutex);
    require(pthread_cond_signal(&queue->has_item) == 0);
}

bool queue_pop(struct queue *queue)
{
    pthread_mutex_lock(&queue->mutex);
    while (queue->length == 0 && !queue->closed)
        pthread_cond_wait(&queue->has_item, &queue->mutex);
    bool got_one = queue->length > 0;
    queue->length -= got_one;
    pthread_mutex_unlock(&queue->mutex);
    pthread_cond_signal(&queue->has_room);
    return got_one;
}

void queue_close(struct queue *queue)
{
    pthread_mutex_lock(&queue->mutex);
    queue->closed = true;
    pthread_mutex_unlock(&queue->mutex);
    pthread_cond_broadcast(&queue->has_item);
}

int main(__attribute__((unused)) int argc, char **argv)
{
    speedups = argv + 1;
    cpus_taken =
        mmap(NULL, sizeof *cpus_taken, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(cpus_taken != MAP_FAILED &&
            sched_getaffinity(0, sizeof allowed_cpus, &allowed_cpus) == 0);
    double start = seconds_on(CLOCK_MONOTONIC);
    scenario();
    printf("%f\n", seconds_on(CLOCK_MONOTONIC) - start);
    return EXIT_SUCCESS;
}
