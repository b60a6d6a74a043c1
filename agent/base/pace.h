/* Picks which of a stream of calls get a costly look, so that looks come at about a set rate
 * however frequent the calls. The pick goes by count, at random: picking by time would favour
 * calls that follow a pause. */
#pragma once

#include "base/basics.h"

struct pace {
    uint64_t last_ns;
    uint32_t period; /* the mean number of calls to a look */
};

static inline uint32_t random_below(uint64_t *state, uint32_t bound)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)((*state >> 32) * bound >> 32);
}

/* Call at each look. Returns the number of calls to let pass before the next. */
static inline uint32_t pace_next_gap(struct pace *pace, uint64_t *random, uint64_t now_ns,
                                     uint64_t aim_ns, uint32_t longest_period)
{
    uint64_t interval = now_ns - pace->last_ns;
    pace->last_ns = now_ns;
    if (interval < aim_ns / 2)
        pace->period = (uint32_t)smaller(pace->period + pace->period / 4 + 1, longest_period);
    else if (interval > aim_ns * 2)
        pace->period -= (pace->period + 2) / 4;
    return pace->period > 1 ? random_below(random, 2 * pace->period - 1) : 0;
}
