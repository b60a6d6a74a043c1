/* A lock with erratic hold times that only the change saturates.
 * Changes: render=85 render=40 */
#include "../kit.h"

static pthread_mutex_t cache_mutex = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int pages = 1500;

ERRATIC_STEP(render, 700)
ERRATIC_STEP(insert, 250)

static void *renderer(void *unused)
{
    take_next_cpu();
    while (take_one(&pages)) {
        render();
        pthread_mutex_lock(&cache_mutex);
        insert();
        pthread_mutex_unlock(&cache_mutex);
    }
    return unused;
}

void scenario(void)
{
    team_run(2, renderer);
}
