/* Usage: spin MILLISECONDS
 * Computes for that much CPU time, which is the same on a busy machine as on an idle one. */
#include <stdlib.h>
#include <time.h>

static volatile unsigned long sink;

__attribute__((noinline)) static void compute(double milliseconds)
{
    while ((double)clock() * 1e3 / CLOCKS_PER_SEC < milliseconds)
        for (int i = 0; i < 20000; i++)
            sink++;
}

int main(int argc, char **argv)
{
    compute(argc > 1 ? strtod(argv[1], NULL) : 0);
}
