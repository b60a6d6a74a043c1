/* Picks calls out of a stream for costly treatment, at about a set rate however frequent the calls.
 * It picks by count, at random: picking by time would favour calls that follow a pause. */
#pragma once

#include "base/basics.h"

struct throttle {
    uint64_t last_ns;
    uint32_t period; /* the mean number of calls to one that is picked */
};

static inline uint32_t random_below(uint64_t *state, uint32_t bound)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)((*state >> 32) * bound >> 32);
}

/* For each call that is picked. Returns the number of calls to skip before the next. */
static inline uint32_t throttle_next_gap(struct throttle *throttle, uint64_t *random,
                                         uint64_t now_ns, uint64_t target_ns, uint32_t max_period)
{
    uint64_t interval = now_ns - throttle->last_ns;
    throttle->last_ns = now_ns;
    if (interval < target_ns / 2)
        throttle->period = (uint32_t)min(throttle->period + throttle->period / 4 + 1, max_period);
    else if (interval > target_ns * 2)
        throttle->period -= (throttle->period + 2) / 4;
    return throttle->period > 1 ? random_below(random, 2 * throttle->period - 1) : 0;
}
