/* A dispatcher that feeds six workers, which compute and wait for a device.
 * Changes: fetch=70 dispatch=60 */
#include "../kit.h"

static struct queue tasks = QUEUE_OF(16);

STEP(dispatch, 220)
STEP(inspect, 150)
SLEEPING_STEP(fetch, 2600)

static void *fetcher(void *unused)
{
    while (queue_pop(&tasks)) {
        fetch();
        inspect();
    }
    return unused;
}

void scenario(void)
{
    struct team team = {0};
    team_start(&team, 6, fetcher);
    for (int i = 0; i < 1400; i++) {
        dispatch();
        queue_push(&tasks);
    }
    queue_close(&tasks);
    team_join(&team);
}
