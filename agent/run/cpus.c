#include "run/cpus.h"

#include "base/hash.h"
#include "base/os.h"
#include "base/text.h"

#include <limits.h>
#include <string.h>

static const uint64_t unlimited = UINT32_MAX;

static uint64_t by_affinity(void)
{
    uint64_t mask[128] = {0}, count = 0;
    OS_CALL(SYS_sched_getaffinity, 0, sizeof mask, mask);
    for (size_t i = 0; i < LENGTH(mask); i++)
        count += (uint64_t)__builtin_popcountll(mask[i]);
    return count * 1000;
}

static void read_in(struct text directory, const char *name, char *buffer, size_t size)
{
    size_t length = directory.length;
    text_add(&directory, name);
    os_read_file(directory.start, buffer, size);
    directory.start[length] = '\0';
}

/* With no quota the first word is "max" in version 2, and "-1" in version 1. */
static uint64_t by_quota_in(struct text directory, bool is_version_2)
{
    char buffer[64];
    const char *cursor = buffer;
    read_in(directory, is_version_2 ? "/cpu.max" : "/cpu.cfs_quota_us", buffer, sizeof buffer);
    uint64_t quota = text_read_number(&cursor, 10);
    if (quota && !is_version_2) {
        read_in(directory, "/cpu.cfs_period_us", buffer, sizeof buffer);
        cursor = buffer;
    }
    uint64_t period = text_read_number(&cursor, 10);
    return quota && period ? quota * 1000 / period : unlimited;
}

static uint64_t by_cgroups(const char *groups)
{
    char path_buffer[PATH_MAX];
    const char *line = strstr(groups, ":cpu,") ?: strstr(groups, ":cpu:");
    bool is_version_2 = !line;
    const char *group =
        is_version_2 && !(line = strstr(groups, "\n0::")) ? NULL : strchr(line, '/');
    if (!group)
        return unlimited;

    struct text path = TEXT_IN(path_buffer);
    text_add(&path, is_version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    size_t root_length = path.length;
    text_add_bytes(&path, group, group[1] == '\n' ? 0 : strcspn(group, "\n"));
    uint64_t least = by_quota_in(path, is_version_2);
    while (path.length > root_length) {
        path.length = (size_t)(strrchr(path.start, '/') - path.start);
        path.start[path.length] = '\0';
        least = min(least, by_quota_in(path, is_version_2));
    }
    return least;
}

uint32_t cpus_allowed_in_thousandths(uint64_t *cache) /* NOLINT: the atomic store changes it */
{
    char groups[2048] = "\n";
    size_t length = os_read_file("/proc/self/cgroup", groups + 1, sizeof groups - 1);
    uint64_t key = (uint32_t)XXH3_64bits(groups, length + 1) | 1, known = LOAD(*cache);
    if (known >> 32 != key) {
        known = key << 32 | min(by_cgroups(groups), unlimited);
        STORE(*cache, known);
    }
    return (uint32_t)min(by_affinity(), (uint32_t)known);
}
