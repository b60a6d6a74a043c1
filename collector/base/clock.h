/* The time now. The monotonic clock is the one that the agent uses. */
#pragma once

#include <glib.h>

static inline double clock_seconds(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static inline double clock_unix_seconds(void)
{
    return (double)g_get_real_time() / G_USEC_PER_SEC;
}

#define NANOSECONDS(seconds) ((guint64)((seconds)*1e9))
