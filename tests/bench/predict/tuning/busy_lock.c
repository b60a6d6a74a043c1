/* Two workers, and a lock that is nearly always held.
 * Changes: parse=90 store=60 */
#include "../kit.h"

static pthread_mutex_t store_mutex = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int items = 2200;

STEP(parse, 260)
STEP(store, 300)

static void *worker(void *unused)
{
    take_next_cpu();
    while (take_one(&items)) {
        parse();
        pthread_mutex_lock(&store_mutex);
        store();
        pthread_mutex_unlock(&store_mutex);
    }
    return unused;
}

void scenario(void)
{
    team_run(2, worker);
}
