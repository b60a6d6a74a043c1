#include "launch/time_slice.h"

#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's `struct sched_attr`, which glibc declares only from 2.41. */
struct attributes {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime_ns, deadline_ns, period_ns;
};

static struct attributes read_attributes(void)
{
    struct attributes attributes = {0};
    syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0);
    return attributes;
}

uint64_t time_slice_ns(void)
{
    return read_attributes().runtime_ns;
}

void time_slice_request(uint64_t ns)
{
    struct attributes attributes = read_attributes();
    attributes.runtime_ns = ns;
    if (attributes.size)
        syscall(SYS_sched_setattr, 0, &attributes, 0);
}
