/* A program whose function, thread, file and op have names that would break out of a web page.
 * It sleeps in its op for the milliseconds given, and syncs a file under its working directory. */
#include <fcntl.h>
#include <pthread.h>
#include <shiftprof.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    OPS = 10
};

void work(int file, unsigned milliseconds) __asm__("\"</script><img src=function>\"");

void work(int file, unsigned milliseconds)
{
    shiftprof_op op = shiftprof_op_begin("<!--<script><u>op");
    usleep(milliseconds * 1000);
    if (write(file, "x", 1) != 1 || fsync(file) != 0)
        exit(EXIT_FAILURE);
    shiftprof_op_end(op);
}

int main(int count, char **words)
{
    mkdir("<", 0700);
    int file = open("</script><u>file", O_WRONLY | O_CREAT, 0600);
    if (count != 2 || file < 0 || pthread_setname_np(pthread_self(), "</script><u>&lt") != 0)
        return EXIT_FAILURE;
    for (int i = 0; i < OPS; i++)
        work(file, strtoul(words[1], NULL, 10));
    return EXIT_SUCCESS;
}
