/* A pipeline of three stages on two CPUs.
 * Changes: transform=70 load=80 */
#include "../kit.h"

enum {
    ITEMS = 1300
};

static struct queue loaded = QUEUE_OF(8), transformed = QUEUE_OF(8);

STEP(load, 120)
STEP(transform, 550)
STEP(emit, 280)

static void *transformer(void *unused)
{
    while (queue_pop(&loaded)) {
        transform();
        queue_push(&transformed);
    }
    queue_close(&transformed);
    return unused;
}

static void *emitter(void *unused)
{
    while (queue_pop(&transformed))
        emit();
    return unused;
}

void scenario(void)
{
    struct team team = {0};
    team_start(&team, 1, transformer);
    team_start(&team, 1, emitter);
    for (int i = 0; i < ITEMS; i++) {
        load();
        queue_push(&loaded);
    }
    queue_close(&loaded);
    team_join(&team);
}
