#include "base/clock.h"

#include "base/os.h"

static clock_reader *read_by_vdso;
static bool avoids_counter;

void clock_start(clock_reader *reader)
{
    read_by_vdso = reader;
}

void clock_avoid_counter(void)
{
    STORE(avoids_counter, true);
}

uint64_t clock_now(void)
{
    if (UNLIKELY(!read_by_vdso || LOAD(avoids_counter)))
        return os_clock(CLOCK_MONOTONIC);
    struct timespec now;
    read_by_vdso(CLOCK_MONOTONIC, &now);
    return os_nanoseconds(now);
}
