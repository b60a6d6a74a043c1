/* Six workers that share two connections, counted by a semaphore.
 * Changes: query=50 await_user=60 */
#include "../kit.h"

#include <semaphore.h>

static sem_t connections;
static _Atomic int visits = 800;

SLEEPING_STEP(await_user, 2500)
SLEEPING_STEP(query, 1500)
STEP(format_page, 100)

static void *visitor(void *unused)
{
    while (take_one(&visits)) {
        await_user();
        sem_wait(&connections);
        query();
        sem_post(&connections);
        format_page();
    }
    return unused;
}

void scenario(void)
{
    sem_init(&connections, 0, 2);
    team_run(6, visitor);
}
