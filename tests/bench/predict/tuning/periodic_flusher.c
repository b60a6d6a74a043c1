/* A worker, and a background thread on a timer that takes its lock.
 * Changes: handle=60 flush=80 */
#include "../kit.h"

static pthread_mutex_t buffer_mutex = PTHREAD_MUTEX_INITIALIZER;
static _Atomic bool done;

STEP(handle, 250)
STEP(flush, 2000)
SLEEPING_STEP(await_tick, 6000)

static void *flusher(void *unused)
{
    take_next_cpu();
    while (!done) {
        await_tick();
        pthread_mutex_lock(&buffer_mutex);
        flush();
        pthread_mutex_unlock(&buffer_mutex);
    }
    return unused;
}

void scenario(void)
{
    struct team team = {0};
    team_start(&team, 1, flusher);
    take_next_cpu();
    for (int i = 0; i < 2200; i++) {
        handle();
        pthread_mutex_lock(&buffer_mutex);
        pthread_mutex_unlock(&buffer_mutex);
    }
    done = true;
    team_join(&team);
}
