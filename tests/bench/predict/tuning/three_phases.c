/* A serial phase, a parallel one, and one behind a lock.
 * Changes: read_input=70 map=60 prepare=90 */
#include "../kit.h"

static pthread_mutex_t result_mutex = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int to_map = 1200, to_merge = 900;

STEP(read_input, 500)
STEP(map, 500)
STEP(prepare, 250)
STEP(merge, 300)

static void *worker(void *unused)
{
    take_next_cpu();
    while (take_one(&to_map))
        map();
    while (take_one(&to_merge)) {
        prepare();
        pthread_mutex_lock(&result_mutex);
        merge();
        pthread_mutex_unlock(&result_mutex);
    }
    return unused;
}

void scenario(void)
{
    for (int i = 0; i < 400; i++)
        read_input();
    team_run(2, worker);
}
