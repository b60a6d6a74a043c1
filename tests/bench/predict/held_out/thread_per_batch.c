/* A serial step, then two new threads, for each batch.
 * Changes: gather=70 crunch=60 */
#include "../kit.h"

STEP(gather, 3000)
STEP(crunch, 5000)

static void *cruncher(void *unused)
{
    take_next_cpu();
    crunch();
    return unused;
}

void scenario(void)
{
    for (int i = 0; i < 80; i++) {
        gather();
        team_run(2, cruncher);
    }
}
