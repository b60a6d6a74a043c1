/* A server whose requests come at a fixed rate.
 * Changes: serve=60 */
#include "../kit.h"

#include <stdint.h>
#include <sys/timerfd.h>
#include <unistd.h>

STEP(serve, 500)

void scenario(void)
{
    const struct timespec gap = {.tv_nsec = 1037000}; /* out of step with the kernel's tick */
    int arrivals = timerfd_create(CLOCK_MONOTONIC, 0);
    require(timerfd_settime(arrivals, 0, &(struct itimerspec){gap, gap}, NULL) == 0);
    for (uint64_t served = 0, arrived = 0; served < 700; served += arrived) {
        require(read(arrivals, &arrived, sizeof arrived) == sizeof arrived);
        for (uint64_t i = 0; i < arrived; i++)
            serve();
    }
}
