/* How long the calling thread runs before others that are ready get its CPU. Children inherit it.
 * Kernels before 6.12 give 0, and ignore a request. */
#pragma once

#include <stdint.h>

uint64_t time_slice_ns(void);
void time_slice_request(uint64_t ns);
