/* Two unlike threads with erratic steps that meet at a barrier.
 * Changes: physics=60 audio=60 */
#include "../kit.h"

static pthread_barrier_t frame_done;

ERRATIC_STEP(physics, 1200)
ERRATIC_STEP(audio, 700)

static void *subsystem(void *number)
{
    take_next_cpu();
    for (int frame = 0; frame < 450; frame++) {
        (number ? audio : physics)();
        pthread_barrier_wait(&frame_done);
    }
    return NULL;
}

void scenario(void)
{
    pthread_barrier_init(&frame_done, NULL, 2);
    team_run(2, subsystem);
}
