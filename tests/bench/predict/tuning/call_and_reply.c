/* Two threads that take turns, by semaphores.
 * Changes: ask=80 answer=50 */
#include "../kit.h"

#include <semaphore.h>

enum {
    CALLS = 1300
};

static sem_t asked, answered;

STEP(ask, 170)
STEP(answer, 330)

static void *server(void *unused)
{
    take_next_cpu();
    for (int i = 0; i < CALLS; i++) {
        sem_wait(&asked);
        answer();
        sem_post(&answered);
    }
    return unused;
}

void scenario(void)
{
    struct team team = {0};
    sem_init(&asked, 0, 0);
    sem_init(&answered, 0, 0);
    team_start(&team, 1, server);
    take_next_cpu();
    for (int i = 0; i < CALLS; i++) {
        ask();
        sem_post(&asked);
        sem_wait(&answered);
    }
    team_join(&team);
}
