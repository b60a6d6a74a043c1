/* A service that a test steps through. Each letter on standard input is a request, which is
 * answered with a line once it is done: p to parse, s to store, and any other to nap. */
#include <shiftprof.h>

#include <stdio.h>
#include <time.h>

static const long REQUEST_NANOSECONDS = 100000000;

static long nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Seldom reads the CPU clock: that lets a busy machine switch threads between the sampler's ticks.
 */
static inline __attribute__((always_inline)) long burn(long seed)
{
    volatile long sum = seed;
    long goal = nanoseconds(CLOCK_THREAD_CPUTIME_ID) + REQUEST_NANOSECONDS;
    for (long left; (left = goal - nanoseconds(CLOCK_THREAD_CPUTIME_ID)) > 0;)
        for (long end = nanoseconds(CLOCK_MONOTONIC) + left; nanoseconds(CLOCK_MONOTONIC) < end;)
            for (int i = 0; i < 100000; i++)
                sum += i;
    return sum;
}

static __attribute__((noinline)) long parse(void)
{
    return burn(1);
}

static __attribute__((noinline)) long store(void)
{
    return burn(2);
}

static __attribute__((noinline)) long nap(void)
{
    return nanosleep(&(struct timespec){.tv_nsec = REQUEST_NANOSECONDS}, NULL);
}

int main(void)
{
    for (int request; (request = getchar()) != EOF;) {
        shiftprof_label("tenant", request == 'p' ? "shop" : "bank");
        shiftprof_op op = shiftprof_op_begin("request");
        long answer = request == 'p' ? parse() : request == 's' ? store() : nap();
        shiftprof_op_end(op);
        shiftprof_work(1);
        printf("%ld\n", answer);
        fflush(stdout);
    }
    return 0;
}
