/* Three producers that wait for a device, and one consumer.
 * Changes: download=75 archive=50 */
#include "../kit.h"

static struct queue downloaded = QUEUE_OF(4);
static _Atomic int files = 900;

SLEEPING_STEP(download, 2200)
ERRATIC_STEP(archive, 450)

static void *downloader(void *unused)
{
    while (take_one(&files)) {
        download();
        queue_push(&downloaded);
    }
    return unused;
}

static void *archiver(void *unused)
{
    while (queue_pop(&downloaded))
        archive();
    return unused;
}

void scenario(void)
{
    struct team consumer = {0};
    team_start(&consumer, 1, archiver);
    team_run(3, downloader);
    queue_close(&downloaded);
    team_join(&consumer);
}
