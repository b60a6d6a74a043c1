/* Two workers on a read-write lock, with one write in five.
 * Changes: search=60 update=70 */
#include "../kit.h"

static pthread_rwlock_t tree_lock = PTHREAD_RWLOCK_INITIALIZER;
static _Atomic int requests = 2000;

STEP(decode, 120)
STEP(search, 300)
STEP(update, 600)

static void *client(void *unused)
{
    take_next_cpu();
    for (int i = 0; take_one(&requests); i++) {
        bool writes = i % 5 == 0;
        decode();
        (writes ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&tree_lock);
        (writes ? update : search)();
        pthread_rwlock_unlock(&tree_lock);
    }
    return unused;
}

void scenario(void)
{
    team_run(2, client);
}
