/* Short serial and parallel steps that alternate at a barrier.
 * Changes: plan=75 solve=50 */
#include "../kit.h"

enum {
    ROUNDS = 250,
    SOLVERS = 2,
};

static pthread_barrier_t barrier;

STEP(plan, 1000)
STEP(solve, 1600)

static void *solver(void *unused)
{
    take_next_cpu();
    for (int i = 0; i < ROUNDS; i++) {
        pthread_barrier_wait(&barrier);
        solve();
        pthread_barrier_wait(&barrier);
    }
    return unused;
}

void scenario(void)
{
    struct team team = {0};
    pthread_barrier_init(&barrier, NULL, SOLVERS + 1);
    team_start(&team, SOLVERS, solver);
    for (int i = 0; i < ROUNDS; i++) {
        plan();
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
    }
    team_join(&team);
}
