/* A pipeline whose slower stage is the first, and later the second.
 * Changes: scan_text=70 store_image=70 */
#include "../kit.h"

enum {
    ITEMS_OF_A_KIND = 700
};

static struct queue scanned = QUEUE_OF(8);

STEP(scan_text, 500)
STEP(store_text, 250)
STEP(scan_image, 150)
STEP(store_image, 500)

static void *storer(void *unused)
{
    take_next_cpu();
    for (int i = 0; queue_pop(&scanned); i++)
        (i < ITEMS_OF_A_KIND ? store_text : store_image)();
    return unused;
}

void scenario(void)
{
    struct team team = {0};
    team_start(&team, 1, storer);
    take_next_cpu();
    for (int i = 0; i < 2 * ITEMS_OF_A_KIND; i++) {
        (i < ITEMS_OF_A_KIND ? scan_text : scan_image)();
        queue_push(&scanned);
    }
    queue_close(&scanned);
    team_join(&team);
}
