#pragma once

#include <stdint.h>

/* The CPUs that the process may use: the smaller of its affinity and its cgroups' quotas. */
uint32_t cpus_allowed_in_thousandths(void);
