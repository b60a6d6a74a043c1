/* Usage: memory ROW_BYTES [PAUSE_MICROSECONDS]
 * Allocates known amounts from three places, and prints them. The rows are kept and touched. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FRAME __attribute__((noinline)) static

enum {
    ROWS = 50000,
    KEYS = 2000000,
    KEY_BYTES = 24,
    BUFFERS = 6,
    BUFFER_BYTES = 8 << 20,
};

static void *volatile sink;
static volatile size_t too_much = SIZE_MAX / 2;

FRAME void load_rows(size_t bytes, useconds_t pause)
{
    for (int i = 0; i < ROWS; i++) {
        sink = memset(malloc(bytes), 1, bytes);
        if (pause && i % 100 == 0)
            usleep(pause);
    }
}

FRAME void make_keys(void)
{
    for (int i = 0; i < KEYS; i++)
        free(sink = malloc(KEY_BYTES));
}

FRAME void take_buffers(void)
{
    for (int i = 0; i < BUFFERS; i++)
        free(sink = malloc(BUFFER_BYTES));
}

FRAME void ask_too_much(void)
{
    for (int i = 0; i < 10; i++)
        sink = malloc(too_much);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    size_t row_bytes = strtoul(argv[1], NULL, 10);
    load_rows(row_bytes, argc > 2 ? (useconds_t)strtoul(argv[2], NULL, 10) : 0);
    make_keys();
    take_buffers();
    ask_too_much();
    printf("{\"load_rows\": %zu, \"make_keys\": %d, \"take_buffers\": %d}\n", ROWS * row_bytes,
           KEYS * KEY_BYTES, BUFFERS * BUFFER_BYTES);
}
