/* A shift into a lock.
 *
 * Two threads parse a web server's log and feed the response times to one shared window, which
 * gives a running 99th percentile. A CPU profile shows half of the time in sscanf(), so the change
 * (-DAFTER) parses by hand. The threads then spend what they saved queueing for the window. */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    THREADS = 2,
    LOG_LINES = 1 << 16,
    LINE_SIZE = 80,
    BATCH_LINES = 1024,
    BATCHES_PER_THREAD = 2000,
    WINDOW_SIZE = 6000,
};

struct request {
    int status, bytes, microseconds;
};

static char log_lines[LOG_LINES][LINE_SIZE];

static pthread_mutex_t window_mutex = PTHREAD_MUTEX_INITIALIZER;
static int window_by_age[WINDOW_SIZE], window_sorted[WINDOW_SIZE];
static long requests_seen;

static void make_up_log(void)
{
    for (unsigned i = 0; i < LOG_LINES; i++) {
        unsigned noise = i * i * 2654435761U >> 8;
        snprintf(log_lines[i], LINE_SIZE, "10.0.%u.%u GET /catalogue/items/%u 200 %u %u",
                 noise % 16, noise % 251, noise % 9973, noise % 65521, 200 + noise % 49999);
    }
}

/* A line is: ADDRESS METHOD PATH STATUS BYTES MICROSECONDS */
static bool parse_line(const char *line, struct request *request)
{
#ifdef AFTER
    int *numbers[] = {&request->status, &request->bytes, &request->microseconds};
    for (int word = 0; word < 3; line++) {
        if (!*line)
            return false;
        word += *line == ' ';
    }
    for (int i = 0; i < 3; i++) {
        for (*numbers[i] = 0; *line >= '0' && *line <= '9'; line++)
            *numbers[i] = *numbers[i] * 10 + (*line - '0');
        line += *line == ' ';
    }
    return !*line;
#else
    /* NOLINTNEXTLINE(cert-err34-c): this is the code that the change replaces. */
    return sscanf(line, "%*s %*s %*s %d %d %d", &request->status, &request->bytes,
                  &request->microseconds) == 3;
#endif
}

static size_t rank_of(int value)
{
    size_t low = 0, high = WINDOW_SIZE - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (window_sorted[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void replace_oldest(int value)
{
    int *oldest = &window_by_age[requests_seen++ % WINDOW_SIZE];
    size_t gap = rank_of(*oldest);
    memmove(&window_sorted[gap], &window_sorted[gap + 1], (WINDOW_SIZE - 1 - gap) * sizeof(int));
    gap = rank_of(value);
    memmove(&window_sorted[gap + 1], &window_sorted[gap], (WINDOW_SIZE - 1 - gap) * sizeof(int));
    window_sorted[gap] = *oldest = value;
}

static void update_window(const struct request *requests, int count)
{
    pthread_mutex_lock(&window_mutex);
    for (int i = 0; i < count; i++)
        replace_oldest(requests[i].microseconds);
    pthread_mutex_unlock(&window_mutex);
}

static void *read_log(void *unused)
{
    struct request requests[BATCH_LINES];
    for (long batch = 0; batch < BATCHES_PER_THREAD; batch++) {
        int count = 0;
        for (long i = 0; i < BATCH_LINES; i++)
            count += parse_line(log_lines[(batch * BATCH_LINES + i) % LOG_LINES], &requests[count]);
        update_window(requests, count);
    }
    return unused;
}

int main(void)
{
    make_up_log();
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, read_log, NULL) != 0)
            return EXIT_FAILURE;
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%ld requests, p99 %d ms\n", requests_seen,
           window_sorted[WINDOW_SIZE * 99 / 100] / 1000);
    return EXIT_SUCCESS;
}
