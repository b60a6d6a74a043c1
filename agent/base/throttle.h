/* Picks calls out of a stream for costly treatment, at about a set rate however frequent the calls.
 * It picks by count, at random: picking by time would favour calls that follow a pause. */
#pragma once

#include "base/basics.h"

static inline uint32_t random_below(uint64_t *state, uint32_t bound)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)((*state >> 32) * bound >> 32);
}

/* For each call that is picked, `interval_ns` after the last. Adjusts `*period`, the mean number of
 * calls to a pick, and returns the number to skip before the next. */
static inline uint16_t throttle_next_gap(uint16_t *period, uint64_t *random, uint64_t interval_ns,
                                         uint64_t target_ns, uint16_t max_period)
{
    unsigned next = *period;
    if (interval_ns < target_ns / 2)
        next += 1 + (interval_ns < target_ns / 32 ? 3 * next + 2 : next / 4);
    else if (interval_ns > target_ns * 2)
        next -= interval_ns > target_ns * 16 ? next * 3 / 4 : (next + 2) / 4;
    *period = (uint16_t)min(next, max_period);
    return *period > 1 ? (uint16_t)random_below(random, 2 * *period - 1) : 0;
}
