/* Usage: shift lock|allocator before|after
 * Programs in which a saving in parse() comes back. Work is measured on the thread's CPU clock, and
 * the lock's holder sleeps for much longer than a wake-up takes, so the shift is the same on a busy
 * machine as on an idle one. */
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__((noinline)) static

enum {
    ROUNDS = 40,
    NODES = 500,
};

static pthread_mutex_t store_mutex = PTHREAD_MUTEX_INITIALIZER;
static bool is_after;
static volatile unsigned long sink;

static inline double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

FRAME void parse(void)
{
    for (double end = cpu_ms() + (is_after ? 1.5 : 15); cpu_ms() < end;)
        for (int i = 0; i < 10000; i++)
            sink++;
}

FRAME void write_out(void)
{
    sink += usleep(20000);
}

FRAME void store(void)
{
    pthread_mutex_lock(&store_mutex);
    write_out();
    sink += pthread_mutex_unlock(&store_mutex);
}

FRAME void *work(void *unused)
{
    for (int round = 0; round < ROUNDS; round++) {
        parse();
        store();
    }
    return unused;
}

/* The faster parser leaves more small nodes to be built. */
FRAME void build_nodes(void)
{
    void *volatile nodes[NODES];
    for (double end = cpu_ms() + (is_after ? 15 : 1.5); cpu_ms() < end;) {
        for (int i = 0; i < NODES; i++)
            nodes[i] = malloc(1100 + i);
        for (int i = 0; i < NODES; i++)
            free(nodes[i]);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    is_after = strcmp(argv[2], "after") == 0;
    if (strcmp(argv[1], "allocator") == 0) {
        for (int round = 0; round < 2 * ROUNDS; round++) {
            parse();
            build_nodes();
        }
        return 0;
    }
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}
