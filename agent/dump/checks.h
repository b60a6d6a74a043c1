/* The checksums that end a finished dump. They are many, so that damage costs a reader only the
 * records around it. */
#pragma once

#include <shiftprof_dump.h>

/* The room to leave after `used` bytes. */
static inline uint64_t checks_room(uint64_t used)
{
    return (used / DUMP_CHECK_SPAN + 2) * sizeof(struct dump_check);
}

/* Returns the size of the whole dump. */
uint64_t checks_append(struct dump_header *header);
void checks_remove(struct dump_header *header);
