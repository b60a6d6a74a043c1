/* Four workers that pass through two locks in turn.
 * Changes: index_row=70 log_row=70 */
#include "../kit.h"

static pthread_mutex_t index_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t log_mutex = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int rows = 600;

STEP(check_row, 100)
SLEEPING_STEP(index_row, 1000)
SLEEPING_STEP(log_row, 600)

static void *loader(void *unused)
{
    take_next_cpu();
    while (take_one(&rows)) {
        check_row();
        pthread_mutex_lock(&index_mutex);
        index_row();
        pthread_mutex_unlock(&index_mutex);
        pthread_mutex_lock(&log_mutex);
        log_row();
        pthread_mutex_unlock(&log_mutex);
    }
    return unused;
}

void scenario(void)
{
    team_run(4, loader);
}
