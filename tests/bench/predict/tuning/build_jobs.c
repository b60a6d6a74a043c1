/* Short child processes, two at a time as under make -j2, then a serial step.
 * Changes: compile=50 link_all=80 */
#include "../kit.h"

#include <sys/wait.h>
#include <unistd.h>

STEP(compile, 25000)
STEP(link_all, 200000)

static void *job_slot(void *unused)
{
    static _Atomic int sources = 40;
    take_next_cpu();
    while (take_one(&sources)) {
        pid_t child = fork();
        if (child == 0) {
            compile();
            _exit(0);
        }
        require(waitpid(child, NULL, 0) == child);
    }
    return unused;
}

void scenario(void)
{
    team_run(2, job_slot);
    link_all();
}
