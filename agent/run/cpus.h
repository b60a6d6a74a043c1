#pragma once

#include <stdint.h>

/* The CPUs that the process may use: the smaller of its affinity and its cgroups' quotas. `cache`
 * is the run's `cpu_quota`. */
uint32_t cpus_allowed_in_thousandths(uint64_t *cache);
