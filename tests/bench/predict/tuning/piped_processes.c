/* Two processes joined by a pipe.
 * Changes: pack=75 produce=75 */
#include "../kit.h"

#include <sys/wait.h>
#include <unistd.h>

static char block[4096];

STEP(produce, 280)
STEP(pack, 500)

void scenario(void)
{
    int ends[2];
    require(pipe(ends) == 0);
    bool is_child = fork() == 0;
    take_next_cpu();
    if (is_child) {
        close(ends[1]);
        while (read(ends[0], block, sizeof block) > 0)
            pack();
        _exit(0);
    }
    for (int i = 0; i < 1400; i++) {
        produce();
        require(write(ends[1], block, sizeof block) == sizeof block);
    }
    close(ends[1]);
    wait(NULL);
}
