/* Two workers that share one malloc arena.
 * Changes: scan=90 */
#include "../kit.h"

#include <malloc.h>
#include <stdlib.h>

static _Atomic int documents = 2400;

static void churn(void)
{
    for (size_t i = 0; i < 1500; i++) {
        void *volatile node = malloc(2000 + 16 * (i % 50));
        free(node);
    }
}

STEP(scan, 350)
STEP_DOING(build_tree, churn())

static void *builder(void *unused)
{
    take_next_cpu();
    while (take_one(&documents)) {
        scan();
        build_tree();
    }
    return unused;
}

void scenario(void)
{
    mallopt(M_ARENA_MAX, 1);
    team_run(2, builder);
}
