/* Eight workers on two CPUs, with a lock.
 * Changes: hash=50 hash=95 */
#include "../kit.h"

static pthread_mutex_t table_mutex = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int blocks = 1800;

STEP(hash, 650)
STEP(note, 150)

static void *hasher(void *unused)
{
    take_next_cpu();
    while (take_one(&blocks)) {
        hash();
        pthread_mutex_lock(&table_mutex);
        note();
        pthread_mutex_unlock(&table_mutex);
    }
    return unused;
}

void scenario(void)
{
    team_run(8, hasher);
}
