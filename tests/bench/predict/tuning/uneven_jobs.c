/* Two independent jobs of different lengths.
 * Changes: long_job=70 short_job=70 */
#include "../kit.h"

STEP(long_job, 700)
STEP(short_job, 450)

static void *job(void *number)
{
    take_next_cpu();
    for (int i = 0; i < 1000; i++)
        (number ? short_job : long_job)();
    return NULL;
}

void scenario(void)
{
    team_run(2, job);
}
